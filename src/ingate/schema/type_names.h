// The names of Spark's types that take no parameters.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include <arrow/type_fwd.h>

namespace ingate {

struct NamedType {
  std::string_view name;
  std::shared_ptr<arrow::DataType> type;
};

/// A type's usual name comes before its aliases.
std::span<const NamedType> NamedTypes();

/// Whether the byte may be in a name that has no backticks.
constexpr bool IsNameByte(char c) {
  const bool letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
  return letter || (c >= '0' && c <= '9') || c == '_' || (c & 0x80) != 0;
}

}  // namespace ingate
