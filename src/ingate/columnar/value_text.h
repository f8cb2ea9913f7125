// Values of plain types as text, for the quarantine and for _rescued_data.
#pragma once

#include <cstdint>
#include <string>

#include <arrow/type_fwd.h>

namespace ingate::columnar {

/// A value that is not null. Text and bytes are as they are, and a nested value is JSON.
std::string ValueText(const arrow::Array& values, int64_t index);

/// Bytes are in base64, and a map's keys become text.
void AppendJson(const arrow::Array& values, int64_t index, std::string* out);

/// Appends "name": with what must come before it. An empty `out` is an object not yet begun.
void AppendKey(std::string_view name, std::string* out);

}  // namespace ingate::columnar
