#include "ingate/columnar/avro_decoder.h"

#include <limits>
#include <utility>

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/util/decimal.h>

#include "ingate/base/bytes.h"

namespace ingate::columnar {
namespace {

using arrow::Type;
using Kind = AvroType::Kind;

// An item takes at least a byte, unless its type has only one value, as null has.
constexpr int64_t kMostEmptyItems = 64 << 10;
constexpr int64_t kMostValuesInRecord = 64 << 20;

template <typename ArrowType, typename Value>
Status Append(arrow::ArrayBuilder* builder, Value value) {
  return static_cast<arrow::NumericBuilder<ArrowType>*>(builder)->Append(value);
}

Status AppendInteger(Type::type id, int64_t value, arrow::ArrayBuilder* builder) {
  if (id == Type::INT64) return Append<arrow::Int64Type>(builder, value);
  if (id == Type::TIMESTAMP) return Append<arrow::TimestampType>(builder, value);
  if (id == Type::TIME64) return Append<arrow::Time64Type>(builder, value);
  if (!std::in_range<int32_t>(value)) return Status::Invalid("an int has over 32 bits");
  const auto narrow = static_cast<int32_t>(value);
  if (id == Type::DATE32) return Append<arrow::Date32Type>(builder, narrow);
  if (id == Type::TIME32) return Append<arrow::Time32Type>(builder, narrow);
  return Append<arrow::Int32Type>(builder, narrow);
}

template <typename Decimal, typename Builder>
Status AppendDecimal(std::string_view bytes, arrow::ArrayBuilder* builder) {
  // Bytes that only repeat the sign.
  while (bytes.size() > sizeof(Decimal) && bytes[0] == ((bytes[1] & 0x80) != 0 ? '\xFF' : '\0')) {
    bytes.remove_prefix(1);
  }
  if (bytes.empty() || bytes.size() > sizeof(Decimal)) {
    return Status::Invalid("a decimal has ", bytes.size(), " bytes, which its precision rules out");
  }
  ARROW_ASSIGN_OR_RAISE(const Decimal value,
                        Decimal::FromBigEndian(reinterpret_cast<const uint8_t*>(bytes.data()),
                                               static_cast<int32_t>(bytes.size())));
  return static_cast<Builder*>(builder)->Append(value);
}

Status AppendBytes(Type::type id, std::string_view bytes, arrow::ArrayBuilder* builder) {
  if (id == Type::DECIMAL128) {
    return AppendDecimal<arrow::Decimal128, arrow::Decimal128Builder>(bytes, builder);
  }
  if (id == Type::DECIMAL256) {
    return AppendDecimal<arrow::Decimal256, arrow::Decimal256Builder>(bytes, builder);
  }
  if (id != Type::STRUCT) return static_cast<arrow::BinaryBuilder*>(builder)->Append(bytes);
  // A duration.
  for (int part = 0; part < builder->num_children(); ++part) {
    ARROW_RETURN_NOT_OK(Append<arrow::Int64Type>(
        builder->child(part), LoadUnaligned<uint32_t>(bytes.data() + (part * sizeof(uint32_t)))));
  }
  return static_cast<arrow::StructBuilder*>(builder)->Append();
}

}  // namespace

AvroDecoder::AvroDecoder(std::string_view bytes)
    : bytes_(bytes), items_left_(std::ssize(bytes) + kMostEmptyItems) {}

Result<int64_t> AvroDecoder::ReadLong() {
  uint64_t bits = 0;
  for (size_t at = 0; at < bytes_.size() && at < 10; ++at) {
    const auto byte = static_cast<uint8_t>(bytes_[at]);
    if (at == 9 && byte > 1) break;
    bits |= uint64_t{byte & 0x7FU} << (7 * at);
    if (byte >= 0x80) continue;
    bytes_.remove_prefix(at + 1);
    return static_cast<int64_t>((bits >> 1) ^ -(bits & 1));
  }
  return Status::Invalid("a number is cut short or too long");
}

Result<std::string_view> AvroDecoder::ReadFixed(int64_t size) {
  if (size < 0 || size > std::ssize(bytes_)) {
    return Status::Invalid("a value claims ", size, " bytes, where ", bytes_.size(), " are left");
  }
  return std::exchange(bytes_, bytes_.substr(size)).substr(0, size);
}

Result<std::string_view> AvroDecoder::ReadBytes() {
  ARROW_ASSIGN_OR_RAISE(const int64_t size, ReadLong());
  return ReadFixed(size);
}

Status AvroDecoder::Expect(int64_t items) {
  if (items < 0 || items > items_left_) {
    return Status::Invalid("a block claims ", items, " items, more than it can hold");
  }
  items_left_ -= items;
  return Status::OK();
}

Result<int64_t> AvroDecoder::ReadCount() {
  ARROW_ASSIGN_OR_RAISE(int64_t count, ReadLong());
  // A negative count is followed by the size in bytes, for readers that skip.
  if (count < 0 && count != std::numeric_limits<int64_t>::min()) {
    count = -count;
    ARROW_RETURN_NOT_OK(ReadLong());
  }
  ARROW_RETURN_NOT_OK(Expect(count));
  return count;
}

Result<size_t> AvroDecoder::ReadIndex(size_t choices) {
  ARROW_ASSIGN_OR_RAISE(const int64_t index, ReadLong());
  if (index >= 0 && std::cmp_less(index, choices)) return static_cast<size_t>(index);
  return Status::Invalid("a union or an enum has no choice number ", index);
}

Result<int64_t> AvroDecoder::ReadRecord(const AvroType& type, arrow::ArrayBuilder* builder) {
  const int64_t before = std::ssize(bytes_);
  values_ = type.nodes;
  ARROW_RETURN_NOT_OK(Read(type, builder));
  return before - std::ssize(bytes_) + (values_ * int64_t{sizeof(int64_t)});
}

Status AvroDecoder::Read(const AvroType& type, arrow::ArrayBuilder* builder) {
  switch (type.kind) {
    case Kind::kNull:
      return builder->AppendNull();
    case Kind::kBoolean: {
      ARROW_ASSIGN_OR_RAISE(const std::string_view byte, ReadFixed(1));
      if ((byte[0] & ~1) != 0) return Status::Invalid("a boolean is neither 0 nor 1");
      return static_cast<arrow::BooleanBuilder*>(builder)->Append(byte[0] == 1);
    }
    case Kind::kInt:
    case Kind::kLong: {
      ARROW_ASSIGN_OR_RAISE(const int64_t value, ReadLong());
      return AppendInteger(type.type->id(), value, builder);
    }
    case Kind::kFloat: {
      ARROW_ASSIGN_OR_RAISE(const std::string_view bytes, ReadFixed(sizeof(float)));
      const auto value = LoadUnaligned<float>(bytes.data());
      return type.type->id() == Type::FLOAT ? Append<arrow::FloatType>(builder, value)
                                            : Append<arrow::DoubleType>(builder, double{value});
    }
    case Kind::kDouble: {
      ARROW_ASSIGN_OR_RAISE(const std::string_view bytes, ReadFixed(sizeof(double)));
      return Append<arrow::DoubleType>(builder, LoadUnaligned<double>(bytes.data()));
    }
    case Kind::kBytes:
    case Kind::kFixed: {
      ARROW_ASSIGN_OR_RAISE(const std::string_view bytes,
                            type.kind == Kind::kFixed ? ReadFixed(type.fixed_size) : ReadBytes());
      return AppendBytes(type.type->id(), bytes, builder);
    }
    case Kind::kEnum: {
      ARROW_ASSIGN_OR_RAISE(const size_t index, ReadIndex(type.symbols.size()));
      return AppendBytes(Type::STRING, type.symbols[index], builder);
    }
    case Kind::kRecord:
      for (int field = 0; field < std::ssize(type.children); ++field) {
        ARROW_RETURN_NOT_OK(Read(*type.children[field], builder->child(field)));
      }
      return static_cast<arrow::StructBuilder*>(builder)->Append();
    case Kind::kArray:
    case Kind::kMap:
      return ReadElements(type, builder);
    case Kind::kUnion:
      break;
  }
  return ReadUnion(type, builder);
}

Status AvroDecoder::ReadElements(const AvroType& type, arrow::ArrayBuilder* builder) {
  arrow::ArrayBuilder* keys = nullptr;
  arrow::ArrayBuilder* values = nullptr;
  if (type.kind == Kind::kMap) {
    auto* map = static_cast<arrow::MapBuilder*>(builder);
    ARROW_RETURN_NOT_OK(map->Append());
    keys = map->key_builder();
    values = map->item_builder();
  } else {
    auto* list = static_cast<arrow::ListBuilder*>(builder);
    ARROW_RETURN_NOT_OK(list->Append());
    values = list->value_builder();
  }
  for (;;) {
    ARROW_ASSIGN_OR_RAISE(const int64_t count, ReadCount());
    if (count == 0) return Status::OK();
    values_ += count * type.children[0]->nodes;
    if (values_ > kMostValuesInRecord) {
      return Status::Invalid("a record holds over ", kMostValuesInRecord, " values");
    }
    for (int64_t i = 0; i < count; ++i) {
      if (keys != nullptr) {
        ARROW_ASSIGN_OR_RAISE(const std::string_view key, ReadBytes());
        ARROW_RETURN_NOT_OK(AppendBytes(Type::STRING, key, keys));
      }
      ARROW_RETURN_NOT_OK(Read(*type.children[0], values));
    }
  }
}

Status AvroDecoder::ReadUnion(const AvroType& type, arrow::ArrayBuilder* builder) {
  ARROW_ASSIGN_OR_RAISE(const size_t chosen, ReadIndex(type.children.size()));
  const AvroType& branch = *type.children[chosen];
  if (!type.has_members || branch.kind == Kind::kNull) return Read(branch, builder);
  int member = 0;
  for (size_t i = 0; i < type.children.size(); ++i) {
    if (type.children[i]->kind == Kind::kNull) continue;
    arrow::ArrayBuilder* values = builder->child(member++);
    ARROW_RETURN_NOT_OK(i == chosen ? Read(branch, values) : values->AppendNull());
  }
  return static_cast<arrow::StructBuilder*>(builder)->Append();
}

}  // namespace ingate::columnar
