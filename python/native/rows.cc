#include "rows.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstring>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/decimal.h>
#include <datetime.h>

#include "bridge.h"
#include "ingate/schema/schema.h"

namespace ingate::python {
namespace {

using arrow::ArrayData;
using Fill = RowMaker::Fill;
using Objects = std::span<nb::object>;

constexpr int64_t kMicrosPerSecond = 1'000'000;
constexpr int64_t kSecondsPerDay = 86'400;
constexpr int64_t kMicrosPerDay = kSecondsPerDay * kMicrosPerSecond;
// Of 0001-01-01 and 9999-12-31, between which Python's dates lie.
constexpr int64_t kFirstDay = -719'162;
constexpr int64_t kLastDay = 2'932'896;

// The quotient rounded down, and what is left.
std::pair<int64_t, int64_t> Divide(int64_t number, int64_t unit) {
  const int64_t rest = number % unit;
  return rest < 0 ? std::pair(number / unit - 1, rest + unit) : std::pair(number / unit, rest);
}

// The last value made for each of a few keys. Columns repeat their values, and sharing one object
// is several times quicker than making it.
template <typename Key, typename Value = nb::object>
class Recent {
 public:
  explicit Recent(size_t size) : slots_(size) {}

  template <typename Make>
  const Value& Get(const Key& key, uint64_t hash, const Make& make) {
    Slot& slot = slots_[(hash * 0x9E3779B97F4A7C15 >> 40) & (slots_.size() - 1)];
    if (slot.key != key) slot = {key, make()};
    return slot.value;
  }

 private:
  struct Slot {
    std::optional<Key> key;
    Value value;
  };

  std::vector<Slot> slots_;
};

bool IsNull(const ArrayData& array, int64_t index) {
  return array.buffers[0] != nullptr &&
         !arrow::bit_util::GetBit(array.buffers[0]->data(), array.offset + index);
}

// `make(array, index)` gives one value that is not null.
template <typename Make>
Fill EachValue(Make make) {
  return [make = std::move(make)](const ArrayData& array, int64_t first, Objects out) mutable {
    for (int64_t index = first; nb::object& value : out) {
      value = IsNull(array, index) ? nb::none() : make(array, index);
      ++index;
    }
  };
}

template <typename T, typename Make>
Fill EachNumber(Make make) {
  return EachValue([make = std::move(make)](const ArrayData& array, int64_t index) mutable {
    return nb::object(make(array.GetValues<T>(1)[index]));
  });
}

nb::object MakeInteger(int64_t number) { return Own(PyLong_FromLongLong(number)); }
nb::object MakeFloat(double number) { return Own(PyFloat_FromDouble(number)); }

std::string_view BytesAt(const ArrayData& array, int64_t index) {
  const int32_t* offsets = array.GetValues<int32_t>(1) + index;
  return {array.GetValues<char>(2, offsets[0]), static_cast<size_t>(offsets[1] - offsets[0])};
}

nb::object MakeString(std::string_view text) {
  uint8_t bits = 0;
  for (const char c : text) bits |= c;
  // Text that is no UTF-8 comes only from a cast of bytes, and is collected as in Spark.
  if (bits >= 0x80) return Own(PyUnicode_DecodeUTF8(text.data(), text.size(), "replace"));
  nb::object ascii = Own(PyUnicode_New(std::ssize(text), 0x7F));
  std::ranges::copy(text, PyUnicode_1BYTE_DATA(ascii.ptr()));
  return ascii;
}

Fill Strings(size_t slots) {
  // Short text is its own key, with its size in the last byte.
  using Key = std::pair<uint64_t, uint64_t>;
  return EachValue([recent = Recent<Key>(slots)](const ArrayData& array, int64_t index) mutable {
    const std::string_view text = BytesAt(array, index);
    if (text.size() >= sizeof(Key)) return MakeString(text);
    uint64_t words[2] = {0, uint64_t{text.size()} << 56};
    std::ranges::copy(text, reinterpret_cast<char*>(words));
    const uint64_t hash = words[0] ^ (words[0] >> 29) ^ std::rotl(words[1], 13);
    return recent.Get({words[0], words[1]}, hash, [&] { return MakeString(text); });
  });
}

Fill Decimals(int32_t scale, size_t slots) {
  return EachValue([scale, recent = Recent<arrow::Decimal128>(slots),
                    type = nb::object(nb::module_::import_("decimal").attr("Decimal"))](
                       const ArrayData& array, int64_t index) mutable {
    const arrow::Decimal128 number(array.buffers[1]->data() + (array.offset + index) * 16);
    return recent.Get(number, number.low_bits(),
                      [&] { return type(MakeString(number.ToString(scale))); });
  });
}

struct Date {
  explicit Date(int64_t days) {
    if (days < kFirstDay || days > kLastDay) {
      Raise(Refusal("DATETIME_OVERFLOW",
                    "Python's dates run from the year 1 to 9999, and this one lies outside. Cast "
                    "the column to STRING, or use toArrow()."));
    }
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
    year = static_cast<int>(date.year());
    month = static_cast<int>(static_cast<unsigned>(date.month()));
    day = static_cast<int>(static_cast<unsigned>(date.day()));
  }

  int year;
  int month;
  int day;
};

Fill Dates(size_t slots) {
  return EachNumber<int32_t>([recent = Recent<int32_t>(slots)](int32_t days) mutable {
    return recent.Get(days, days, [&] {
      const Date date(days);
      return Own(PyDate_FromDate(date.year, date.month, date.day));
    });
  });
}

nb::object MakeDateTime(int64_t micros, int64_t offset = 0, int fold = 0) {
  const auto [seconds, fraction] = Divide(micros, kMicrosPerSecond);
  const auto [days, time] = Divide(seconds + offset, kSecondsPerDay);
  const Date date(days);
  return Own(PyDateTime_FromDateAndTimeAndFold(date.year, date.month, date.day, time / 3600,
                                               time / 60 % 60, time % 60, fraction, fold));
}

int64_t LocalOffset(time_t seconds) {
  std::tm local{};
  return localtime_r(&seconds, &local) != nullptr ? local.tm_gmtoff : 0;
}

// As in PySpark, a TIMESTAMP is what the process's own clocks show, and has no tzinfo.
Fill LocalDateTimes(size_t slots) {
  // The offsets a day before a day, and at its end.
  using Offsets = std::pair<int64_t, int64_t>;
  return EachNumber<int64_t>([recent = Recent<int64_t, Offsets>(slots)](int64_t micros) mutable {
    const int64_t day = Divide(micros, kMicrosPerDay).first;
    const auto [before, after] = recent.Get(day, day, [&] {
      return Offsets(LocalOffset((day - 1) * kSecondsPerDay),
                     LocalOffset((day + 1) * kSecondsPerDay));
    });
    if (before == after) [[likely]]
      return MakeDateTime(micros, after);
    const int64_t seconds = Divide(micros, kMicrosPerSecond).first;
    const int64_t offset = LocalOffset(seconds);
    const bool repeated = before > offset && LocalOffset(seconds - (before - offset)) == before;
    return MakeDateTime(micros, offset, repeated ? 1 : 0);
  });
}

nb::object MakeTimeDelta(int64_t micros) {
  const auto [days, rest] = Divide(micros, kMicrosPerDay);
  return Own(PyDelta_FromDSU(days, rest / kMicrosPerSecond, rest % kMicrosPerSecond));
}

Fill FillFor(const arrow::DataType& type, size_t slots);

Fill Structs(const arrow::FieldVector& fields, size_t slots) {
  std::vector<Fill> fills;
  nb::list names;
  for (const auto& field : fields) {
    fills.push_back(FillFor(*field->type(), slots));
    names.append(ToText(field->name()));
  }
  // All the rows share one __dict__, which Row replaces rather than changes.
  const nb::dict attributes;
  attributes["__fields__"] = names;
  const bool flat = std::ranges::none_of(
      fields, [](const auto& field) { return arrow::is_nested(field->type()->id()); });
  const nb::object row_class = nb::module_::import_("ingate.sql.types").attr("Row");
  return [=](const ArrayData& array, int64_t first, Objects out) {
    auto* const type = reinterpret_cast<PyTypeObject*>(row_class.ptr());
    for (int64_t index = first; nb::object& row : out) {
      if (IsNull(array, index++)) {
        row = nb::none();
        continue;
      }
      row = Own(type->tp_alloc(type, std::ssize(fills)));
#if PY_VERSION_HEX >= 0x030E0000
      reinterpret_cast<PyTupleObject*>(row.ptr())->ob_hash = -1;
#endif
      if (PyObject_GenericSetDict(row.ptr(), attributes.ptr(), nullptr) != 0)
        nb::raise_python_error();
      // It can be part of no cycle, so the garbage collector need never look at it.
      if (flat) PyObject_GC_UnTrack(row.ptr());
    }
    std::vector<nb::object> values(out.size());
    for (size_t field = 0; field < fills.size(); ++field) {
      fills[field](*array.child_data[field], array.offset + first, values);
      for (size_t i = 0; i < out.size(); ++i) {
        if (!out[i].is_none()) PyTuple_SET_ITEM(out[i].ptr(), field, values[i].release().ptr());
      }
    }
  };
}

// What `fill` makes of the entries of `rows` lists or maps, in `entries` from `shift` on.
std::vector<nb::object> Entries(const Fill& fill, const ArrayData& entries, int64_t shift,
                                const int32_t* offsets, size_t rows) {
  std::vector<nb::object> values(offsets[rows] - offsets[0]);
  fill(entries, shift + offsets[0], values);
  return values;
}

Fill Lists(Fill items) {
  return [items = std::move(items)](const ArrayData& array, int64_t first, Objects out) {
    if (out.empty()) return;
    const int32_t* offsets = array.GetValues<int32_t>(1) + first;
    auto values = Entries(items, *array.child_data[0], 0, offsets, out.size());
    EachValue([&](const ArrayData&, int64_t index) {
      const int32_t* range = offsets + (index - first);
      nb::object list = Own(PyList_New(range[1] - range[0]));
      for (int32_t i = range[0]; i < range[1]; ++i) {
        PyList_SET_ITEM(list.ptr(), i - range[0], values[i - offsets[0]].release().ptr());
      }
      return list;
    })(array, first, out);
  };
}

Fill Maps(Fill keys, Fill items) {
  return [keys = std::move(keys), items = std::move(items)](const ArrayData& array, int64_t first,
                                                            Objects out) {
    if (out.empty()) return;
    const int32_t* offsets = array.GetValues<int32_t>(1) + first;
    const ArrayData& pairs = *array.child_data[0];
    const auto names = Entries(keys, *pairs.child_data[0], pairs.offset, offsets, out.size());
    const auto values = Entries(items, *pairs.child_data[1], pairs.offset, offsets, out.size());
    EachValue([&](const ArrayData&, int64_t index) {
      const int32_t* range = offsets + (index - first);
      const nb::dict map;
      for (int32_t i = range[0] - offsets[0]; i < range[1] - offsets[0]; ++i) {
        map[names[i]] = values[i];
      }
      return nb::object(map);
    })(array, first, out);
  };
}

Fill FillFor(const arrow::DataType& type, size_t slots) {
  switch (type.id()) {
    case arrow::Type::NA:
      return [](const ArrayData&, int64_t, Objects out) { std::ranges::fill(out, nb::none()); };
    case arrow::Type::BOOL:
      return EachValue([](const ArrayData& array, int64_t index) -> nb::object {
        return nb::bool_(arrow::bit_util::GetBit(array.buffers[1]->data(), array.offset + index));
      });
    case arrow::Type::INT8:
      return EachNumber<int8_t>(MakeInteger);
    case arrow::Type::INT16:
      return EachNumber<int16_t>(MakeInteger);
    case arrow::Type::INT32:
    case arrow::Type::INTERVAL_MONTHS:
      return EachNumber<int32_t>(MakeInteger);
    case arrow::Type::INT64:
      return EachNumber<int64_t>(MakeInteger);
    case arrow::Type::FLOAT:
      return EachNumber<float>(MakeFloat);
    case arrow::Type::DOUBLE:
      return EachNumber<double>(MakeFloat);
    case arrow::Type::DECIMAL128:
      return Decimals(static_cast<const arrow::DecimalType&>(type).scale(), slots);
    case arrow::Type::STRING:
      return Strings(slots);
    case arrow::Type::BINARY:
      return EachValue([](const ArrayData& array, int64_t index) -> nb::object {
        const std::string_view bytes = BytesAt(array, index);
        return nb::bytes(bytes.data(), bytes.size());
      });
    case arrow::Type::DATE32:
      return Dates(slots);
    case arrow::Type::TIMESTAMP:
      if (!static_cast<const arrow::TimestampType&>(type).timezone().empty()) {
        return LocalDateTimes(slots);
      }
      return EachNumber<int64_t>([](int64_t micros) { return MakeDateTime(micros); });
    case arrow::Type::DURATION:
      return EachNumber<int64_t>(MakeTimeDelta);
    case arrow::Type::LIST:
      return Lists(FillFor(*type.field(0)->type(), slots));
    case arrow::Type::MAP: {
      const auto& map = static_cast<const arrow::MapType&>(type);
      return Maps(FillFor(*map.key_type(), slots), FillFor(*map.item_type(), slots));
    }
    case arrow::Type::STRUCT:
      return Structs(type.fields(), slots);
    default:
      Raise(UsageError("UNSUPPORTED_DATATYPE",
                       "A Row cannot hold a value of type " + ToDdl(type) + ". Use toArrow()."));
  }
}

// Each new object counts towards the next collection, which would find nothing to free.
class PausedCollector {
 public:
  PausedCollector() = default;
  PausedCollector(const PausedCollector&) = delete;
  PausedCollector& operator=(const PausedCollector&) = delete;
  ~PausedCollector() {
    if (was_on_) PyGC_Enable();
  }

 private:
  bool was_on_ = PyGC_Disable() != 0;
};

}  // namespace

RowMaker::RowMaker(const arrow::Schema& schema, int64_t rows) {
  if (PyDateTimeAPI == nullptr) PyDateTime_IMPORT;
  if (PyDateTimeAPI == nullptr) nb::raise_python_error();
  const int64_t most_slots = std::min(4096, (1 << 18) / (schema.num_fields() + 1));
  const uint64_t slots = std::clamp<int64_t>(rows, 1, std::max<int64_t>(most_slots, 1));
  fill_ = Structs(schema.fields(), std::bit_floor(slots));
}

void RowMaker::Append(const arrow::RecordBatch& batch, int64_t first, int64_t count,
                      nb::list* rows) const {
  // Longer than Python's switch interval, after which a waiting thread asks for its turn.
  constexpr auto kLongestTurn = std::chrono::milliseconds(20);
  static thread_local auto turn_start = std::chrono::steady_clock::now();
  const ArrayData columns(nullptr, batch.num_rows(), {nullptr}, batch.column_data());
  std::vector<nb::object> made;
  for (const int64_t end = first + count; first < end; first += kRowsAtOnce) {
    if (PyErr_CheckSignals() != 0) nb::raise_python_error();
    if (std::chrono::steady_clock::now() - turn_start > kLongestTurn) {
      PyEval_RestoreThread(PyEval_SaveThread());
      turn_start = std::chrono::steady_clock::now();
    }
    const PausedCollector paused;
    made.resize(std::min(kRowsAtOnce, end - first));
    fill_(columns, first, made);
    for (const nb::object& row : made) rows->append(row);
  }
}

}  // namespace ingate::python
