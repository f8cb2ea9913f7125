#include "ingate/columnar/plain_types.h"

#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "ingate/schema/nesting.h"
#include "ingate/schema/schema.h"

namespace ingate::columnar {
namespace {

using arrow::Type;
using TypePointer = std::shared_ptr<arrow::DataType>;

TypePointer PlainLeaf(const TypePointer& type, bool instant) {
  switch (type->id()) {
    case Type::LARGE_STRING:
    case Type::STRING_VIEW:
      return arrow::utf8();
    case Type::LARGE_BINARY:
    case Type::BINARY_VIEW:
    case Type::FIXED_SIZE_BINARY:
      return arrow::binary();
    case Type::HALF_FLOAT:
      return arrow::float32();
    case Type::DATE64:
      return arrow::date32();
    case Type::DECIMAL32:
    case Type::DECIMAL64: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(*type);
      return arrow::decimal128(decimal.precision(), decimal.scale());
    }
    case Type::TIMESTAMP: {
      const auto& time = static_cast<const arrow::TimestampType&>(*type);
      return instant || !time.timezone().empty() ? arrow::timestamp(time.unit(), "UTC") : type;
    }
    default:
      return type;
  }
}

class Simplifier {
 public:
  explicit Simplifier(const std::vector<bool>& instants) : instants_(instants) {}

  Result<TypePointer> Plain(const TypePointer& type, int depth) {
    if (depth > kMaxNesting) return Status::Invalid("its types nest deeper than ", kMaxNesting);
    if (type->id() == Type::DICTIONARY) {
      return Plain(static_cast<const arrow::DictionaryType&>(*type).value_type(), depth);
    }
    if (type->id() == Type::EXTENSION) {
      return Plain(static_cast<const arrow::ExtensionType&>(*type).storage_type(), depth);
    }
    if (!arrow::is_nested(type->id())) {
      const size_t leaf = leaves_++;
      return PlainLeaf(type, leaf < instants_.size() && instants_[leaf]);
    }
    arrow::FieldVector children = ChildrenOf(*type);
    for (auto& child : children) {
      ARROW_ASSIGN_OR_RAISE(const TypePointer plain, Plain(child->type(), depth + 1));
      child = child->WithType(plain);
    }
    return WithChildren(type, children);
  }

 private:
  const std::vector<bool>& instants_;
  size_t leaves_ = 0;
};

}  // namespace

Result<std::shared_ptr<arrow::Schema>> PlainSchema(const arrow::Schema& schema,
                                                   std::span<const int> columns,
                                                   const std::vector<bool>& instants) {
  Simplifier simplifier(instants);
  arrow::FieldVector all;
  for (const auto& field : schema.fields()) {
    ARROW_ASSIGN_OR_RAISE(const TypePointer plain, simplifier.Plain(field->type(), 0));
    all.push_back(field->WithType(plain));
  }
  arrow::FieldVector kept;
  for (const int column : columns) kept.push_back(all[column]);
  return arrow::schema(std::move(kept));
}

Result<TypePointer> SparkType(const TypePointer& plain) {
  constexpr int kUint64Digits = 20;
  arrow::FieldVector children = ChildrenOf(*plain);
  for (auto& child : children) {
    ARROW_ASSIGN_OR_RAISE(const TypePointer inner, SparkType(child->type()));
    child = arrow::field(child->name(), inner, child->nullable());
  }
  // clang-format off
  switch (plain->id()) {
    case Type::STRUCT: return WithChildren(plain, children);
    case Type::LIST: return WithChildren(plain, {children[0]->WithName("element")});
    case Type::MAP:
      return WithChildren(plain, {children[0]->WithName("key"), children[1]->WithName("value")});
    case Type::UINT8: return arrow::int16();
    case Type::UINT16: return arrow::int32();
    case Type::UINT32: return arrow::int64();
    case Type::UINT64: return arrow::decimal128(kUint64Digits, 0);
    case Type::TIMESTAMP:
      return arrow::timestamp(arrow::TimeUnit::MICRO,
                              static_cast<const arrow::TimestampType&>(*plain).timezone());
    case Type::DURATION: return arrow::duration(arrow::TimeUnit::MICRO);
    case Type::NA: case Type::BOOL: case Type::STRING: case Type::BINARY: case Type::DATE32:
    case Type::DECIMAL128: case Type::INTERVAL_MONTHS: return plain;
    default:
      if (arrow::is_numeric(plain->id())) return plain;
      return Status::Invalid("Spark has no type like ", plain->ToString());
  }
  // clang-format on
}

Result<std::shared_ptr<arrow::RecordBatch>> ToPlain(const arrow::RecordBatch& batch,
                                                    const std::shared_ptr<arrow::Schema>& plain) {
  ARROW_RETURN_NOT_OK(batch.Validate());
  if (batch.num_columns() != plain->num_fields()) return Status::Invalid("its columns change");
  arrow::ArrayVector columns = batch.columns();
  // Text that is not UTF-8 costs its row, not the file.
  arrow::compute::CastOptions options;
  options.allow_invalid_utf8 = true;
  for (int i = 0; i < plain->num_fields(); ++i) {
    const TypePointer& type = plain->field(i)->type();
    if (columns[i]->type()->Equals(type)) continue;
    ARROW_ASSIGN_OR_RAISE(columns[i], arrow::compute::Cast(*columns[i], type, options));
  }
  return arrow::RecordBatch::Make(plain, batch.num_rows(), std::move(columns));
}

}  // namespace ingate::columnar
