#include "ingate/expr/ordering.h"

#include <algorithm>

#include "ingate/value/digits.h"

namespace ingate::expr {
namespace {

template <typename T>
int CompareAs(Cell a, Cell b) {
  const auto load = [](Cell cell) {
    return LoadUnaligned<T>(
        cell.data->GetValues<char>(1, (cell.data->offset + cell.index) * sizeof(T)));
  };
  return Compare(load(a), load(b));
}

bool BitOf(Cell cell) {
  return arrow::bit_util::GetBit(cell.data->GetValues<uint8_t>(1, 0),
                                 cell.data->offset + cell.index);
}

const int32_t* EndsOf(Cell cell) { return cell.data->GetValues<int32_t>(1) + cell.index; }

std::string_view TextOf(Cell cell) {
  const int32_t* ends = EndsOf(cell);
  return {cell.data->GetValues<char>(2, ends[0]), static_cast<size_t>(ends[1] - ends[0])};
}

int CompareStructs(Cell a, Cell b) {
  int order = 0;
  for (size_t i = 0; order == 0 && i < a.data->child_data.size(); ++i) {
    order = Compare({a.data->child_data[i].get(), a.data->offset + a.index},
                    Cell{b.data->child_data[i].get(), b.data->offset + b.index});
  }
  return order;
}

int CompareArrays(Cell a, Cell b) {
  const int32_t* x = EndsOf(a);
  const int32_t* y = EndsOf(b);
  for (int32_t i = 0; i < std::min(x[1] - x[0], y[1] - y[0]); ++i) {
    const int order = Compare({a.data->child_data[0].get(), x[0] + i},
                              Cell{b.data->child_data[0].get(), y[0] + i});
    if (order != 0) return order;
  }
  return Compare(x[1] - x[0], y[1] - y[0]);
}

}  // namespace

int Compare(Cell a, Cell b) {
  const bool has_a = a.data->IsValid(a.index);
  const bool has_b = b.data->IsValid(b.index);
  if (!has_a || !has_b) return Compare(has_a, has_b);
  switch (a.data->type->id()) {
    case arrow::Type::BOOL:
      return Compare(BitOf(a), BitOf(b));
    case arrow::Type::INT8:
      return CompareAs<int8_t>(a, b);
    case arrow::Type::INT16:
      return CompareAs<int16_t>(a, b);
    case arrow::Type::INT32:
    case arrow::Type::DATE32:
    case arrow::Type::INTERVAL_MONTHS:
      return CompareAs<int32_t>(a, b);
    case arrow::Type::FLOAT:
      return CompareAs<float>(a, b);
    case arrow::Type::DOUBLE:
      return CompareAs<double>(a, b);
    case arrow::Type::DECIMAL128:
      return CompareAs<Int128>(a, b);
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
      return Compare(TextOf(a).compare(TextOf(b)), 0);
    case arrow::Type::STRUCT:
      return CompareStructs(a, b);
    case arrow::Type::LIST:
      return CompareArrays(a, b);
    default:
      return CompareAs<int64_t>(a, b);
  }
}

}  // namespace ingate::expr
