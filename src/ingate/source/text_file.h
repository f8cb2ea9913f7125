// Opens files of JSON or plain text, to be read by the line or whole.
#pragma once

#include <functional>
#include <memory>

#include "ingate/base/error.h"
#include "ingate/json/syntax.h"
#include "ingate/scan/block_reader.h"
#include "ingate/source/options.h"

namespace ingate::source {

using JsonFormat = std::function<std::shared_ptr<const TextFormat>(const json::Syntax&)>;

/// Under multiLine a file is one record. Only an array too large for that is read by the element.
Result<TextSource> OpenJsonFile(const SourceFile& file, const Options& options, StopToken stop,
                                const JsonFormat& format);

/// For a schema of one STRING.
Result<TextSource> OpenTextFile(const SourceFile& file, const Options& options, StopToken stop);

}  // namespace ingate::source
