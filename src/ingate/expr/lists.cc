#include "ingate/expr/lists.h"

#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>

#include "ingate/expr/columns.h"

namespace ingate::expr {
namespace {

Status CheckItemCount(int64_t count) {
  if (count <= INT32_MAX) return Status::OK();
  return Refusal("COLLECTION_SIZE_LIMIT_EXCEEDED",
                 "An expression gives over two billion elements for one batch of rows. Make its "
                 "arrays shorter.");
}

}  // namespace

TypePtr ArrayType(TypePtr item, bool has_nulls) {
  return arrow::list(arrow::field("item", std::move(item), has_nulls));
}

Status CastItems(Call& call, size_t index, const TypePtr& item) {
  return call.Cast(index, ArrayType(item, call.type(index)->field(0)->nullable()));
}

Result<ArrayPtr> MakeLists(const TypePtr& type, const arrow::ArrayData& ends, ArrayPtr items) {
  ARROW_RETURN_NOT_OK(CheckItemCount(items->length));
  std::vector<int32_t> offsets(ends.length + 1);
  const auto* values = ends.GetValues<int32_t>(1);
  for (int64_t row = 0; row < ends.length; ++row) {
    offsets[row + 1] = ends.IsValid(row) ? values[row] : offsets[row];
  }
  return arrow::ArrayData::Make(type, ends.length,
                                {ends.buffers[0], arrow::Buffer::FromVector(std::move(offsets))},
                                {std::move(items)}, ends.GetNullCount());
}

Result<ArrayPtr> TakeItems(const ArrayPtr& items, Picks picks) {
  const int64_t count = std::ssize(picks);
  if (count == 0) return items->Slice(0, 0);
  return Take(items,
              arrow::ArrayData::Make(arrow::int32(), count,
                                     {nullptr, arrow::Buffer::FromVector(std::move(picks))}, 0));
}

Result<Pool> Pool::Of(std::span<const ArrayPtr> parts) {
  Pool pool;
  arrow::ArrayVector arrays;
  int64_t count = 0;
  for (const ArrayPtr& part : parts) {
    pool.starts.push_back(static_cast<int32_t>(count));
    count += part->length;
    arrays.push_back(arrow::MakeArray(part));
  }
  ARROW_RETURN_NOT_OK(CheckItemCount(count));
  ARROW_ASSIGN_OR_RAISE(const auto all, arrays.empty() ? arrow::MakeEmptyArray(arrow::null())
                                                       : arrow::Concatenate(arrays));
  pool.items = all->data();
  return pool;
}

Result<ArrayPtr> Texts::Finish() {
  if (bytes_.size() > INT32_MAX) return TooMuchText();
  const int32_t count = size();
  return arrow::ArrayData::Make(arrow::utf8(), count,
                                {nullptr, arrow::Buffer::FromVector(std::move(ends_)),
                                 arrow::Buffer::FromString(std::move(bytes_))},
                                0);
}

}  // namespace ingate::expr
