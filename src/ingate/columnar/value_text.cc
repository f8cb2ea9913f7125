#include "ingate/columnar/value_text.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_nested.h>
#include <arrow/scalar.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/base64.h>

#include "ingate/base/text.h"
#include "ingate/record/utf8.h"
#include "ingate/value/format.h"

namespace ingate::columnar {
namespace {

using arrow::Type;

void AppendString(std::string_view text, std::string* out) {
  if (IsUtf8(text)) {
    AppendJsonString(text, out);
  } else {
    AppendJsonString(AsUtf8(text), out);
  }
}

std::string TextInJson(const arrow::Array& values, int64_t index) {
  const std::string text = ValueText(values, index);
  return values.type_id() == Type::BINARY ? arrow::util::base64_encode(text) : text;
}

void AppendStruct(const arrow::StructArray& values, int64_t index, std::string* out) {
  *out += '{';
  for (int field = 0; field < values.num_fields(); ++field) {
    AppendKey(values.type()->field(field)->name(), out);
    AppendJson(*values.field(field), index, out);
  }
  *out += '}';
}

void AppendList(const arrow::ListArray& values, int64_t index, std::string* out) {
  *out += '[';
  for (int64_t at = values.value_offset(index); at < values.value_offset(index + 1); ++at) {
    if (at > values.value_offset(index)) *out += ',';
    AppendJson(*values.values(), at, out);
  }
  *out += ']';
}

void AppendMap(const arrow::MapArray& values, int64_t index, std::string* out) {
  *out += '{';
  for (int64_t at = values.value_offset(index); at < values.value_offset(index + 1); ++at) {
    AppendKey(TextInJson(*values.keys(), at), out);
    AppendJson(*values.items(), at, out);
  }
  *out += '}';
}

}  // namespace

void AppendKey(std::string_view name, std::string* out) {
  if (out->empty()) *out += '{';
  if (out->back() != '{') *out += ',';
  AppendString(name, out);
  *out += ':';
}

std::string ValueText(const arrow::Array& values, int64_t index) {
  const Type::type id = values.type_id();
  if (id == Type::STRUCT || id == Type::LIST || id == Type::MAP) {
    std::string json;
    AppendJson(values, index, &json);
    return json;
  }
  if (id == Type::TIMESTAMP) {
    const auto& type = static_cast<const arrow::TimestampType&>(*values.type());
    if (type.unit() == arrow::TimeUnit::MICRO) {
      return FormatValue(*values.data(), index) + (type.timezone().empty() ? "" : "Z");
    }
  }
  if (arrow::is_signed_integer(id) || arrow::is_floating(id) || arrow::is_binary_like(id) ||
      id == Type::BOOL || id == Type::DATE32 || id == Type::DECIMAL128) {
    return FormatValue(*values.data(), index);
  }
  return values.GetScalar(index).ValueOrDie()->ToString();
}

void AppendJson(const arrow::Array& values, int64_t index, std::string* out) {
  const Type::type id = values.type_id();
  if (values.IsNull(index)) {
    *out += "null";
  } else if (id == Type::STRUCT) {
    AppendStruct(static_cast<const arrow::StructArray&>(values), index, out);
  } else if (id == Type::LIST) {
    AppendList(static_cast<const arrow::ListArray&>(values), index, out);
  } else if (id == Type::MAP) {
    AppendMap(static_cast<const arrow::MapArray&>(values), index, out);
  } else {
    const std::string text = TextInJson(values, index);
    // JSON has no number for NaN and the infinities.
    const bool is_number = (arrow::is_numeric(id) || arrow::is_decimal(id)) && text.back() <= '9';
    if (is_number || id == Type::BOOL) {
      *out += text;
    } else {
      AppendString(text, out);
    }
  }
}

}  // namespace ingate::columnar
