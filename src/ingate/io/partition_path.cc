#include "ingate/io/partition_path.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace ingate {
namespace {

// As in Spark, a percent sign without two hexadecimal digits stands for itself.
std::string Unescaped(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    uint8_t byte = 0;
    const char* digits = text.data() + at + 1;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return plain;
}

}  // namespace

std::vector<PartitionKey> PartitionKeysOf(std::string_view folders) {
  std::vector<PartitionKey> keys;
  while (!folders.empty()) {
    const std::string_view name = folders.substr(0, folders.find('/'));
    folders.remove_prefix(std::min(name.size() + 1, folders.size()));
    const size_t equals = name.find('=');
    if (equals == 0 || equals == std::string_view::npos) continue;
    const std::string_view value = name.substr(equals + 1);
    const bool is_null = value.empty() || value == kNullPartition;
    keys.push_back({Unescaped(name.substr(0, equals)),
                    is_null ? std::nullopt : std::optional(Unescaped(value))});
  }
  return keys;
}

}  // namespace ingate
