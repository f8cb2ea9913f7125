#include "ingate/frame/key_numbers.h"

#include <arrow/compute/exec.h>
#include <arrow/compute/row/grouper.h>

#include "ingate/frame/keys.h"

namespace ingate::frame {

Result<KeyNumbers> KeyNumbers::Make(std::span<const expr::Bound> keys) {
  KeyNumbers numbers;
  if (keys.empty()) return numbers;
  std::vector<arrow::TypeHolder> types;
  for (const expr::Bound& key : keys) types.emplace_back(KeyType(key.type));
  ARROW_ASSIGN_OR_RAISE(numbers.grouper_, arrow::compute::Grouper::Make(types));
  return numbers;
}

Result<std::vector<int64_t>> KeyNumbers::Add(const std::vector<ArrayPtr>& keys, int64_t rows) {
  return Number(keys, rows, true);
}

Result<std::vector<int64_t>> KeyNumbers::Find(const std::vector<ArrayPtr>& keys, int64_t rows) {
  return Number(keys, rows, false);
}

int64_t KeyNumbers::size() const { return grouper_ ? grouper_->num_groups() : 1; }

Result<std::vector<int64_t>> KeyNumbers::Number(const std::vector<ArrayPtr>& keys, int64_t rows,
                                                bool add) {
  std::vector<int64_t> numbers(rows);
  if (!grouper_ || rows == 0) return numbers;
  const arrow::compute::ExecBatch batch({keys.begin(), keys.end()}, rows);
  const arrow::compute::ExecSpan span(batch);
  ARROW_ASSIGN_OR_RAISE(const arrow::Datum found,
                        add ? grouper_->Consume(span) : grouper_->Lookup(span));
  const arrow::ArrayData& ids = *found.array();
  const auto* values = ids.GetValues<uint32_t>(1);
  for (int64_t i = 0; i < rows; ++i) numbers[i] = ids.IsValid(i) ? int64_t{values[i]} : kUnknown;
  return numbers;
}

}  // namespace ingate::frame
