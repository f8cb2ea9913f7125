#include "ingate/columnar/value_text.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/scalar.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "ingate/base/text.h"
#include "ingate/json/printer.h"
#include "ingate/record/utf8.h"
#include "ingate/value/format.h"

namespace ingate::columnar {
namespace {

using arrow::Type;

void SpellAsValueText(const Elements& values, Texts* out) {
  const auto array = arrow::MakeArray(values.data->Copy());
  out->Clear();
  for (int64_t i = 0; i < values.count; ++i) {
    const std::string text = values.IsNull(i) ? "" : ValueText(*array, values.start + i);
    *out->buffer() += values.type().id() == Type::BINARY || IsUtf8(text) ? text : AsUtf8(text);
    out->End();
  }
}

}  // namespace

void AppendKey(std::string_view name, std::string* out) {
  if (out->empty()) *out += '{';
  if (out->back() != '{') *out += ',';
  AppendJsonString(AsUtf8(name), out);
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
  static const json::Printer kPrinter({.ignore_null_fields = false}, SpellAsValueText);
  Texts json;
  kPrinter.Print({values.data().get(), index, 1}, &json);
  *out += json[0];
}

}  // namespace ingate::columnar
