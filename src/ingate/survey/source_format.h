#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ingate/base/error.h"
#include "ingate/columnar/batch_file.h"
#include "ingate/io/input.h"

namespace ingate {

enum class SourceFormat : uint8_t { kCsv, kJson, kText, kParquet, kOrc, kAvro };

/// Nothing for a format that is text.
std::optional<columnar::Format> ColumnarFormatOf(SourceFormat format);

Result<SourceFormat> ParseSourceFormat(std::string_view name);

/// The format that the files' extensions name, or nothing if none does. A file of another kind than
/// most is an error that names it.
Result<std::optional<SourceFormat>> FormatOfFiles(std::span<const SourceFile> files);

/// For a file whose name does not tell.
Result<SourceFormat> FormatOfText(Input* input);

}  // namespace ingate
