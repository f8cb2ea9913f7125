#include "ingate/expr/rows.h"

#include <cstring>

#include <arrow/buffer.h>

#include "ingate/expr/mask.h"

namespace ingate::expr {
namespace {

bool HoldsText(const arrow::DataType& type) { return type.bit_width() < 0; }

}  // namespace

Status TooMuchText() {
  return Refusal("VALUE_TOO_LARGE",
                 "An expression gives more than 2 GiB of text for one batch of rows. Make its "
                 "values shorter.");
}

Result<Output> Output::Make(const Input& input, uint64_t optional) {
  Mask valid(input.rows, true);
  for (size_t i = 0; i < input.args.size(); ++i) {
    if (i >= 64 || ((optional >> i) & 1) == 0) valid &= Mask::Valid(input.args[i], input.rows);
  }
  const int64_t size = HoldsText(*input.type)
                           ? (input.rows + 1) * int64_t{sizeof(int32_t)}
                           : arrow::bit_util::BytesForBits(input.rows * input.type->bit_width());
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr values, arrow::AllocateBuffer(size));
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr validity, arrow::AllocateBitmap(input.rows));
  Output out;
  out.values_ = values->mutable_data();
  out.validity_ = validity->mutable_data();
  std::memset(out.values_, 0, size);
  std::memcpy(out.validity_, valid.bits(), validity->size());
  out.data_ = arrow::ArrayData::Make(input.type, input.rows, {validity, values});
  return out;
}

Result<ArrayPtr> Output::Finish() {
  if (text_.size() > INT32_MAX) return TooMuchText();
  if (HoldsText(*data_->type))
    data_->buffers.push_back(arrow::Buffer::FromString(std::move(text_)));
  if (data_->GetNullCount() == 0) data_->buffers[0] = nullptr;
  return data_;
}

}  // namespace ingate::expr
