#include "values.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/util/decimal.h>
#include <datetime.h>

#include "bridge.h"
#include "ingate/base/text.h"
#include "ingate/schema/schema.h"

namespace ingate::python {
namespace {

constexpr int64_t kMicrosPerSecond = 1'000'000;
constexpr int64_t kMicrosPerDay = 86'400 * kMicrosPerSecond;
// Arrow counts the bytes of one batch's text in 32 bits.
constexpr int64_t kBatchRows = 1 << 16;

std::string_view Utf8(nb::handle text) {
  Py_ssize_t size = 0;
  const char* const bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (bytes == nullptr) nb::raise_python_error();
  return {bytes, static_cast<size_t>(size)};
}

bool IsInteger(nb::handle value) { return PyLong_Check(value.ptr()) && !PyBool_Check(value.ptr()); }
bool IsSequence(nb::handle value) {
  return PyTuple_Check(value.ptr()) || PyList_Check(value.ptr());
}

nb::object DecimalClass() { return nb::module_::import_("decimal").attr("Decimal"); }

int64_t DaysOf(PyObject* date) {
  const std::chrono::year_month_day day(std::chrono::year(PyDateTime_GET_YEAR(date)),
                                        std::chrono::month(PyDateTime_GET_MONTH(date)),
                                        std::chrono::day(PyDateTime_GET_DAY(date)));
  return std::chrono::sys_days(day).time_since_epoch().count();
}

int64_t MicrosOfDay(PyObject* time) {
  const int64_t minutes = PyDateTime_DATE_GET_HOUR(time) * 60 + PyDateTime_DATE_GET_MINUTE(time);
  return (minutes * 60 + PyDateTime_DATE_GET_SECOND(time)) * kMicrosPerSecond +
         PyDateTime_DATE_GET_MICROSECOND(time);
}

// Appends to one builder, and through its children to that builder's children.
class Appender {
 public:
  Appender(const arrow::Field& field, std::string path, arrow::ArrayBuilder* builder,
           ValueRules rules, const int64_t* row)
      : field_(field), path_(std::move(path)), builder_(builder), rules_(rules), row_(row) {
    if (PyDateTimeAPI == nullptr) PyDateTime_IMPORT;
    if (PyDateTimeAPI == nullptr) nb::raise_python_error();
    const arrow::DataType& type = *field.type();
    if (type.id() == arrow::Type::LIST) {
      Adopt(*type.field(0), path_ + "[]", As<arrow::ListBuilder>().value_builder());
    } else if (type.id() == arrow::Type::MAP) {
      const arrow::DataType& pair = *type.field(0)->type();
      Adopt(*pair.field(0), path_ + ".key", As<arrow::MapBuilder>().key_builder());
      Adopt(*pair.field(1), path_ + ".value", As<arrow::MapBuilder>().item_builder());
    } else {
      for (int i = 0; i < type.num_fields(); ++i) {
        const std::string& name = type.field(i)->name();
        Adopt(*type.field(i), path_.empty() ? name : path_ + "." + name, builder->child(i));
        names_.push_back(ToText(name));
      }
    }
  }

  void Append(nb::handle value) {
    if (!value.is_none()) {
      Must(AppendValue(value));
    } else if (field_.nullable()) {
      Must(builder_->AppendNull());
    } else {
      Must(Fault("FIELD_NOT_NULLABLE_WITH_NAME", value,
                 "is not allowed here, where the schema says NOT NULL."));
    }
  }

 private:
  template <typename Builder>
  Builder& As() {
    return static_cast<Builder&>(*builder_);
  }

  void Adopt(const arrow::Field& field, std::string path, arrow::ArrayBuilder* builder) {
    children_.emplace_back(field, std::move(path), builder, rules_, row_);
  }

  Status AppendValue(nb::handle value) {
    switch (field_.type()->id()) {
      case arrow::Type::BOOL:
        if (!PyBool_Check(value.ptr())) break;
        return As<arrow::BooleanBuilder>().Append(value.ptr() == Py_True);
      case arrow::Type::INT8:
        return AppendInteger<arrow::Int8Type>(value);
      case arrow::Type::INT16:
        return AppendInteger<arrow::Int16Type>(value);
      case arrow::Type::INT32:
        return AppendInteger<arrow::Int32Type>(value);
      case arrow::Type::INT64:
        return AppendInteger<arrow::Int64Type>(value);
      case arrow::Type::INTERVAL_MONTHS:
        return AppendInteger<arrow::MonthIntervalType>(value);
      case arrow::Type::FLOAT:
        return AppendFloat<arrow::FloatType>(value);
      case arrow::Type::DOUBLE:
        return AppendFloat<arrow::DoubleType>(value);
      case arrow::Type::DECIMAL128:
        return AppendDecimal(value);
      case arrow::Type::STRING:
        return AppendString(value);
      case arrow::Type::BINARY: {
        if (!PyBytes_Check(value.ptr()) && !PyByteArray_Check(value.ptr())) break;
        return As<arrow::BinaryBuilder>().Append(FromBytes(nb::bytes(value)));
      }
      case arrow::Type::DATE32:
        if (!PyDate_CheckExact(value.ptr()) && !PyDateTime_CheckExact(value.ptr())) break;
        if (PyDateTime_Check(value.ptr()) && MicrosOfDay(value.ptr()) != 0)
          return DoesNotFit(value);
        return As<arrow::Date32Builder>().Append(DaysOf(value.ptr()));
      case arrow::Type::TIMESTAMP:
        return AppendTimestamp(value);
      case arrow::Type::DURATION:
        if (!PyDelta_CheckExact(value.ptr())) break;
        return AppendInteger<arrow::DurationType>(value.floor_div(Own(PyDelta_FromDSU(0, 0, 1))));
      case arrow::Type::LIST:
        if (!IsSequence(value)) break;
        ARROW_RETURN_NOT_OK(As<arrow::ListBuilder>().Append());
        for (const nb::handle item : value) children_[0].Append(item);
        return Status::OK();
      case arrow::Type::MAP:
        if (!PyDict_Check(value.ptr())) break;
        ARROW_RETURN_NOT_OK(As<arrow::MapBuilder>().Append());
        for (const auto [key, item] : nb::borrow<nb::dict>(value)) {
          children_[0].Append(key);
          children_[1].Append(item);
        }
        return Status::OK();
      case arrow::Type::STRUCT:
        return AppendStruct(value);
      default:
        break;
    }
    return WrongType(value);
  }

  bool IsDecimal(nb::handle value) {
    if (!decimal_class_) decimal_class_ = DecimalClass();
    return nb::isinstance(value, decimal_class_);
  }

  bool IsNumber(nb::handle value) {
    return IsInteger(value) || PyFloat_Check(value.ptr()) || IsDecimal(value);
  }

  // Appends what `convert` makes of another kind of number, if the two are equal.
  Status AppendEqual(nb::handle value, PyObject* (*convert)(PyObject*)) {
    if (!rules_.any_number || !IsNumber(value)) return WrongType(value);
    const nb::object number = nb::steal(convert(value.ptr()));
    if (!number) PyErr_Clear();
    return number && number.equal(value) ? AppendValue(number) : DoesNotFit(value);
  }

  template <typename Type>
  Status AppendInteger(nb::handle value) {
    if (!IsInteger(value)) return AppendEqual(value, PyNumber_Long);
    int overflow = 0;
    const int64_t number = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
    if (overflow != 0 || !std::in_range<typename Type::c_type>(number)) return DoesNotFit(value);
    return As<arrow::NumericBuilder<Type>>().Append(number);
  }

  template <typename Type>
  Status AppendFloat(nb::handle value) {
    if (!PyFloat_Check(value.ptr())) return AppendEqual(value, PyNumber_Float);
    const double number = PyFloat_AS_DOUBLE(value.ptr());
    const auto nearest = static_cast<Type::c_type>(number);
    if (std::isinf(nearest) && !std::isinf(number)) return DoesNotFit(value);
    return As<arrow::NumericBuilder<Type>>().Append(nearest);
  }

  Status AppendDecimal(nb::handle value) {
    if (!IsDecimal(value)) {
      if (!rules_.any_number || !IsNumber(value)) return WrongType(value);
      // A float stands for the shortest decimal that prints as it.
      return AppendDecimal(decimal_class_(nb::str(value)));
    }
    const auto& type = static_cast<const arrow::DecimalType&>(*field_.type());
    const nb::object parts = value.attr("as_tuple")();
    const nb::object digits = parts[1];
    if (!IsInteger(parts[2])) return DoesNotFit(value);  // NaN or infinite.
    // The number of digits, once the last is in the type's last place.
    const int64_t given = nb::len(digits);
    const int64_t size = given + nb::cast<int64_t>(parts[2]) + type.scale();
    if (size > type.precision() && nb::bool_(value)) return DoesNotFit(value);
    arrow::Decimal128 number;
    for (int64_t place = 0; place < given; ++place) {
      const int digit = nb::cast<int>(digits[place]);
      if (place >= size && digit != 0) return DoesNotFit(value);
      if (place < size) number = number * 10 + digit;
    }
    if (size > given && number != 0) number = number.IncreaseScaleBy(size - given);
    if (nb::cast<int>(parts[0]) != 0) number.Negate();
    return As<arrow::Decimal128Builder>().Append(number);
  }

  // As in Spark, a STRING takes other plain values as their text.
  Status AppendString(nb::handle value) {
    auto& builder = As<arrow::StringBuilder>();
    if (PyUnicode_Check(value.ptr())) return builder.Append(Utf8(value));
    if (PyBool_Check(value.ptr())) return builder.Append(value.ptr() == Py_True ? "true" : "false");
    if (!IsNumber(value) && !PyDate_Check(value.ptr())) return WrongType(value);
    return builder.Append(Utf8(nb::str(value)));
  }

  // Subclasses are refused, as pandas has one with nanoseconds and one for null.
  Status AppendTimestamp(nb::handle value) {
    if (!PyDateTime_CheckExact(value.ptr())) return WrongType(value);
    const bool zoned = !static_cast<const arrow::TimestampType&>(*field_.type()).timezone().empty();
    int64_t micros = DaysOf(value.ptr()) * kMicrosPerDay + MicrosOfDay(value.ptr());
    if (zoned || PyDateTime_DATE_GET_TZINFO(value.ptr()) != Py_None) {
      // Without a tzinfo, Python takes the process's zone, as PySpark does.
      const int64_t fraction = PyDateTime_DATE_GET_MICROSECOND(value.ptr());
      const auto seconds = nb::cast<double>(value.attr("timestamp")());
      micros = std::llround(seconds - fraction * 1e-6) * kMicrosPerSecond + fraction;
    }
    return As<arrow::TimestampBuilder>().Append(micros);
  }

  // The fields by name, or None if they go by position.
  nb::object Named(nb::handle value) const {
    if (PyDict_Check(value.ptr())) return nb::borrow(value);
    if (!IsSequence(value)) return nb::getattr(value, "__dict__", nb::none());
    if (!rules_.by_name) return nb::none();
    const char* const to_dict = nb::hasattr(value, "__fields__") ? "asDict" : "_asdict";
    if (!nb::hasattr(value, to_dict)) return nb::none();
    const auto named = nb::cast<nb::dict>(value.attr(to_dict)());
    const auto has = [&](const nb::str& name) { return named.contains(name); };
    return std::ranges::any_of(names_, has) ? nb::object(named) : nb::none();
  }

  Status AppendStruct(nb::handle value) {
    ARROW_RETURN_NOT_OK(As<arrow::StructBuilder>().Append());
    if (const nb::object named = Named(value); PyDict_Check(named.ptr())) {
      for (size_t i = 0; i < children_.size(); ++i) {
        children_[i].Append(nb::borrow<nb::dict>(named).get(names_[i], nb::none()));
      }
      return Status::OK();
    }
    if (!IsSequence(value)) return WrongType(value);
    const nb::object items = Own(PySequence_Tuple(value.ptr()));
    if (nb::len(items) != children_.size()) {
      return Fault("FIELD_STRUCT_LENGTH_MISMATCH", value,
                   "has " + Counted(nb::len(items), "value") + ", and the schema has " +
                       Counted(std::ssize(children_), "field") + ".");
    }
    for (size_t i = 0; i < children_.size(); ++i) {
      children_[i].Append(PyTuple_GET_ITEM(items.ptr(), i));
    }
    return Status::OK();
  }

  Status WrongType(nb::handle value) const {
    return Fault("FIELD_DATA_TYPE_UNACCEPTABLE_WITH_NAME", value,
                 "is of type " + std::string(Py_TYPE(value.ptr())->tp_name) + ", which " +
                     Printable(ToDdl(*field_.type()), 80) +
                     " does not take. Convert it, or give another type.");
  }

  Status DoesNotFit(nb::handle value) const {
    return Fault("VALUE_OUT_OF_BOUNDS", value,
                 "would change as " + ToDdl(*field_.type()) + ". Round it, or give a wider type.");
  }

  Status Fault(std::string_view condition, nb::handle value, const std::string& problem) const {
    std::string place = row_ != nullptr ? "Row " + WithCommas(*row_ + 1) : "A literal";
    if (!path_.empty()) place += ", field " + Quoted(path_);
    return UsageError(condition,
                      place + ": " + Printable(Utf8(nb::repr(value)), 80) + " " + problem);
  }

  const arrow::Field& field_;
  std::string path_;
  arrow::ArrayBuilder* builder_;
  ValueRules rules_;
  const int64_t* row_;
  std::vector<Appender> children_;
  std::vector<nb::str> names_;
  nb::object decimal_class_;
};

}  // namespace

std::shared_ptr<arrow::Table> MakeTable(nb::handle rows,
                                        const std::shared_ptr<arrow::DataType>& row_type,
                                        ValueRules rules) {
  const arrow::Field field("", row_type, false);
  const auto schema = arrow::schema(row_type->fields());
  const auto builder = Must(arrow::MakeBuilder(row_type));
  int64_t row = 0;
  Appender appender(field, "", builder.get(), rules, &row);
  arrow::RecordBatchVector batches;
  const auto finish_batch = [&] {
    const auto data = Must(builder->Finish())->data();
    batches.push_back(arrow::RecordBatch::Make(schema, data->length, data->child_data));
    if (PyErr_CheckSignals() != 0) nb::raise_python_error();
  };
  for (const nb::handle values : rows) {
    appender.Append(values);
    if (++row % kBatchRows == 0) finish_batch();
  }
  finish_batch();
  return Must(arrow::Table::FromRecordBatches(schema, batches));
}

std::shared_ptr<arrow::Scalar> MakeScalar(nb::handle value,
                                          const std::shared_ptr<arrow::DataType>& type) {
  const arrow::Field field("", type);
  const auto builder = Must(arrow::MakeBuilder(type));
  Appender(field, "", builder.get(), {}, nullptr).Append(value);
  return Must(Must(builder->Finish())->GetScalar(0));
}

}  // namespace ingate::python
