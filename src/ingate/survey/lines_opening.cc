#include <array>

#include <arrow/type.h>

#include "ingate/base/text.h"
#include "ingate/lines/format.h"
#include "ingate/schema/nodes.h"
#include "ingate/survey/file_kind.h"
#include "ingate/survey/opening.h"

namespace ingate {

Result<Opening> OpenLines(const std::string& path, Input* input, const Expectation& expected) {
  const arrow::Schema& schema = *expected.schema;
  const std::vector<int32_t> own = expected.ColumnsNotInPath();
  if (own.size() != 1 || schema.field(own[0])->type()->id() != arrow::Type::STRING) {
    return UsageError("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
                      R"(Plain text has one STRING column. Give a schema such as "value STRING".)");
  }
  std::array<char, 8> bytes{};
  ARROW_ASSIGN_OR_RAISE(const size_t size, input->ReadAt(0, bytes));
  const std::string_view head(bytes.data(), size);
  ARROW_RETURN_NOT_OK(CheckIsText(path, head));
  Opening opening{.may_vary = std::vector<bool>(NodesOf(schema).size()),
                  .from_path = expected.in_path};
  if (head.starts_with(kByteOrderMark)) opening.start.offset = kByteOrderMark.size();
  opening.typed = [layout = lines::Layout{own[0], expected.options->line_separator,
                                          expected.options->max_record_bytes}](
                      const std::vector<ValueParser>& /*parsers*/) {
    return lines::MakeFormat(layout);
  };
  return opening;
}

}  // namespace ingate
