#include <utility>

#include <arrow/type.h>

#include "ingate/columnar/binding.h"
#include "ingate/survey/opening.h"

namespace ingate {

Result<Opening> OpenColumnar(columnar::Format format, const std::string& path,
                             const std::shared_ptr<Input>& input, const Expectation& expected) {
  ARROW_ASSIGN_OR_RAISE(auto file, columnar::BatchFile::Open(format, path, input));
  ARROW_ASSIGN_OR_RAISE(
      columnar::Binding binding,
      columnar::Bind(path, *file.schema(), *expected.schema, *expected.names, expected.in_path));
  binding.null_words = NullWords(expected.options->NullWordList());
  binding.zone = expected.options->time_zone;
  Opening opening{
      .findings = {.unknown_columns = binding.unknown, .absent_columns = binding.absent},
      .may_vary = std::vector<bool>(binding.nodes.size())};
  for (const int32_t column : expected.in_path) {
    if (binding.bound[column].field == columnar::NodeBinding::kAbsent) {
      opening.from_path.push_back(column);
    }
  }
  opening.self_cutting = [file = std::move(file),
                          binding = std::move(binding)](std::vector<ValueParser> parsers) mutable {
    binding.parsers = std::move(parsers);
    return columnar::MakeBlockSource(std::move(file), std::move(binding));
  };
  return opening;
}

}  // namespace ingate
