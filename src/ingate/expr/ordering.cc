#include "ingate/expr/ordering.h"

#include <algorithm>

#include "ingate/expr/lists.h"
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

int CompareStructs(Cell a, Cell b) {
  int order = 0;
  for (size_t i = 0; order == 0 && i < a.data->child_data.size(); ++i) {
    order = Compare({a.data->child_data[i].get(), a.data->offset + a.index},
                    Cell{b.data->child_data[i].get(), b.data->offset + b.index});
  }
  return order;
}

int CompareArrays(Cell a, Cell b) {
  const List x = ListAt(*a.data, a.index);
  const List y = ListAt(*b.data, b.index);
  for (int32_t i = 0; i < std::min(x.size(), y.size()); ++i) {
    if (const int order = Compare(x.At(x.begin + i), y.At(y.begin + i)); order != 0) return order;
  }
  return Compare(x.size(), y.size());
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
      return Compare(TextAt(*a.data, a.index).compare(TextAt(*b.data, b.index)), 0);
    case arrow::Type::STRUCT:
      return CompareStructs(a, b);
    case arrow::Type::LIST:
      return CompareArrays(a, b);
    default:
      return CompareAs<int64_t>(a, b);
  }
}

}  // namespace ingate::expr
