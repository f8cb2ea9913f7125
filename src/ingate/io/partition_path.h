// Hive's folder names, such as "day=2025-03-01".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ingate {

inline constexpr std::string_view kNullPartition = "__HIVE_DEFAULT_PARTITION__";

struct PartitionKey {
  std::string name;
  /// Unset for null.
  std::optional<std::string> value;

  auto operator<=>(const PartitionKey&) const = default;
};

/// The key=value folders among `folders`, unescaped, outermost first.
std::vector<PartitionKey> PartitionKeysOf(std::string_view folders);

}  // namespace ingate
