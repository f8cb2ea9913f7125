#include "ingate/frame/keys.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>
#include <utility>

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/bitmap_builders.h>
#include <arrow/util/bitmap_ops.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/frame/batches.h"
#include "ingate/schema/nullable.h"
#include "ingate/schema/schema.h"

namespace ingate::frame {
namespace {

using arrow::Type;

constexpr char kAbsent = 0;
constexpr char kPresent = 1;
constexpr char kSignBit = '\x80';

// Its own inverse: negative doubles grow the other way.
int64_t Mirror(int64_t bits) {
  return bits < 0 ? bits ^ std::numeric_limits<int64_t>::max() : bits;
}

int64_t FloatKey(double value, KeyUse use) {
  if (std::isnan(value)) value = std::numeric_limits<double>::quiet_NaN();
  if (value == 0 && use == KeyUse::kCompare) value = 0;
  return Mirror(std::bit_cast<int64_t>(value));
}

template <typename T>
void AppendRaw(T value, std::string* out) {
  out->append(reinterpret_cast<const char*>(&value), sizeof value);
}

void AppendFloat(int64_t key, const arrow::DataType& type, std::string* out) {
  const auto value = std::bit_cast<double>(Mirror(key));
  type.id() == Type::FLOAT ? AppendRaw(static_cast<float>(value), out) : AppendRaw(value, out);
}

// The most significant byte first, with the sign flipped.
void AppendInteger(const char* bytes, int width, std::string* out) {
  out->push_back(static_cast<char>(bytes[width - 1] ^ kSignBit));
  for (int i = width - 2; i >= 0; --i) out->push_back(bytes[i]);
}

void ReadInteger(const char** key, int width, std::string* out) {
  for (int i = width - 1; i > 0; --i) out->push_back((*key)[i]);
  out->push_back(static_cast<char>(**key ^ kSignBit));
  *key += width;
}

void AppendBytes(const arrow::ArrayData& data, int64_t i, KeyUse use, std::string* out) {
  const Type::type id = data.type->id();
  const bool present = id != Type::NA && data.IsValid(i);
  out->push_back(present ? kPresent : kAbsent);
  if (!present) return;
  if (id == Type::STRUCT) {
    for (const ArrayPtr& child : data.child_data) AppendBytes(*child, data.offset + i, use, out);
  } else if (id == Type::LIST || id == Type::MAP) {
    const auto* offsets = data.GetValues<int32_t>(1);
    for (int32_t item = offsets[i]; item < offsets[i + 1]; ++item) {
      out->push_back(kPresent);
      AppendBytes(*data.child_data[0], item, use, out);
    }
    out->push_back(kAbsent);
  } else if (arrow::is_binary_like(id)) {
    // Two zeros end the text, and a zero within it is followed by a one.
    const auto* offsets = data.GetValues<int32_t>(1);
    const char* text = data.GetValues<char>(2, 0);
    for (int32_t at = offsets[i]; at < offsets[i + 1]; ++at) {
      out->push_back(text[at]);
      if (text[at] == 0) out->push_back(kPresent);
    }
    out->append(2, kAbsent);
  } else if (id == Type::BOOL) {
    out->push_back(arrow::bit_util::GetBit(data.buffers[1]->data(), data.offset + i) ? 1 : 0);
  } else if (arrow::is_floating(id)) {
    const int64_t key = FloatKey(
        id == Type::FLOAT ? data.GetValues<float>(1)[i] : data.GetValues<double>(1)[i], use);
    AppendInteger(reinterpret_cast<const char*>(&key), sizeof key, out);
  } else {
    const int width = data.type->byte_width();
    AppendInteger(data.GetValues<char>(1, (data.offset + i) * width), width, out);
  }
}

Status CheckSize(size_t size) {
  if (size <= std::numeric_limits<int32_t>::max()) return Status::OK();
  return CouldNotRun("KEYS_TOO_LARGE", "The nested values to group or sort by exceed 2 GB.");
}

// Rebuilds values from what AppendBytes wrote.
class Decoder {
 public:
  explicit Decoder(TypePtr type) : type_(std::move(type)) {
    for (const auto& field : type_->fields()) children_.emplace_back(field->type());
  }

  // A null `key` stands for a null.
  void Read(const char** key) {
    const Type::type id = type_->id();
    const bool present = key != nullptr && *(*key)++ == kPresent;
    valid_.push_back(present ? 1 : 0);
    if (id == Type::STRUCT) {
      for (Decoder& child : children_) child.Read(present ? key : nullptr);
    } else if (!children_.empty()) {
      while (present && *(*key)++ == kPresent) children_[0].Read(key);
      offsets_.push_back(static_cast<int32_t>(children_[0].valid_.size()));
    } else if (arrow::is_binary_like(id)) {
      if (present) ReadText(key);
      offsets_.push_back(static_cast<int32_t>(values_.size()));
    } else if (id == Type::BOOL) {
      values_.push_back(present ? *(*key)++ : '\0');
    } else if (!present) {
      values_.append(std::max(type_->byte_width(), 0), 0);
    } else if (arrow::is_floating(id)) {
      std::string bytes;
      int64_t bits = 0;
      ReadInteger(key, sizeof bits, &bytes);
      std::memcpy(&bits, bytes.data(), sizeof bits);
      AppendFloat(bits, *type_, &values_);
    } else {
      ReadInteger(key, type_->byte_width(), &values_);
    }
  }

  Result<ArrayPtr> Finish() {
    const Type::type id = type_->id();
    ArrayPtr data = arrow::ArrayData::Make(type_, std::ssize(valid_), {nullptr});
    if (id == Type::NA) return data;
    data->null_count = std::ranges::count(valid_, 0);
    ARROW_ASSIGN_OR_RAISE(data->buffers[0], arrow::internal::BytesToBits(valid_));
    if (arrow::is_binary_like(id) || id == Type::LIST || id == Type::MAP) {
      data->buffers.push_back(arrow::Buffer::FromVector(std::move(offsets_)));
    }
    std::vector<uint8_t> bytes(values_.begin(), values_.end());
    if (id == Type::BOOL) {
      ARROW_ASSIGN_OR_RAISE(data->buffers.emplace_back(), arrow::internal::BytesToBits(bytes));
    } else if (!arrow::is_nested(id)) {
      data->buffers.push_back(arrow::Buffer::FromVector(std::move(bytes)));
    }
    for (Decoder& child : children_) {
      ARROW_ASSIGN_OR_RAISE(data->child_data.emplace_back(), child.Finish());
    }
    return data;
  }

 private:
  void ReadText(const char** key) {
    for (;;) {
      const char byte = *(*key)++;
      if (byte == 0 && *(*key)++ == kAbsent) return;
      values_.push_back(byte);
    }
  }

  TypePtr type_;
  std::vector<uint8_t> valid_;
  std::vector<int32_t> offsets_ = {0};
  std::string values_;
  std::vector<Decoder> children_;
};

// `buffers` follow the validity, which is that of `like`.
Result<ArrayPtr> WithNullsOf(const arrow::ArrayData& like, const TypePtr& type,
                             arrow::BufferVector buffers) {
  std::shared_ptr<arrow::Buffer> validity;
  if (like.type->id() == Type::NA) {
    ARROW_ASSIGN_OR_RAISE(validity, arrow::AllocateEmptyBitmap(like.length));
  } else if (like.GetNullCount() > 0) {
    ARROW_ASSIGN_OR_RAISE(
        validity, arrow::internal::CopyBitmap(arrow::default_memory_pool(), like.buffers[0]->data(),
                                              like.offset, like.length));
  }
  buffers.insert(buffers.begin(), std::move(validity));
  return arrow::ArrayData::Make(type, like.length, std::move(buffers));
}

bool NeedsBytes(Type::type id) { return id == Type::NA || arrow::is_nested(id); }

}  // namespace

TypePtr KeyType(const TypePtr& type) {
  const Type::type id = type->id();
  if (NeedsBytes(id)) return arrow::binary();
  if (arrow::is_floating(id) || id == Type::TIMESTAMP || id == Type::DURATION) {
    return arrow::int64();
  }
  return id == Type::INTERVAL_MONTHS || id == Type::DATE32 ? arrow::int32() : type;
}

Result<ArrayPtr> ToKeys(const ArrayPtr& values, KeyUse use) {
  const TypePtr type = KeyType(values->type);
  if (arrow::is_floating(values->type->id())) {
    std::vector<int64_t> keys(values->length);
    expr::VisitFloating(*values->type, [&]<typename T>(T) {
      std::ranges::transform(std::span(values->GetValues<T>(1), values->length), keys.begin(),
                             [use](T value) { return FloatKey(value, use); });
    });
    return WithNullsOf(*values, type, {arrow::Buffer::FromVector(std::move(keys))});
  }
  if (!NeedsBytes(values->type->id())) return Relabel(values, type);
  std::string bytes;
  std::vector<int32_t> offsets = {0};
  for (int64_t i = 0; i < values->length; ++i) {
    AppendBytes(*values, i, use, &bytes);
    offsets.push_back(static_cast<int32_t>(bytes.size()));
  }
  ARROW_RETURN_NOT_OK(CheckSize(bytes.size()));
  return WithNullsOf(
      *values, type,
      {arrow::Buffer::FromVector(std::move(offsets)), arrow::Buffer::FromString(std::move(bytes))});
}

Result<ArrayPtr> FromKeys(const ArrayPtr& keys, const TypePtr& type) {
  if (arrow::is_floating(type->id())) {
    std::string values;
    // Too much for the string's own room, which would not be aligned.
    values.reserve((keys->length + 4) * sizeof(double));
    for (int64_t i = 0; i < keys->length; ++i) {
      AppendFloat(keys->GetValues<int64_t>(1)[i], *type, &values);
    }
    return WithNullsOf(*keys, type, {arrow::Buffer::FromString(std::move(values))});
  }
  if (!NeedsBytes(type->id())) return Relabel(keys, type);
  Decoder decoder(type);
  for (int64_t i = 0; i < keys->length; ++i) {
    const char* key =
        keys->IsValid(i) ? keys->GetValues<char>(2, keys->GetValues<int32_t>(1)[i]) : nullptr;
    decoder.Read(key != nullptr ? &key : nullptr);
  }
  return decoder.Finish();
}

Result<std::vector<ArrayPtr>> EvaluateKeys(std::span<const expr::Bound> bounds, const Batch& batch,
                                           const expr::Moment& moment) {
  ARROW_ASSIGN_OR_RAISE(std::vector<ArrayPtr> keys, EvaluateAll(bounds, batch, moment));
  for (ArrayPtr& key : keys) {
    ARROW_ASSIGN_OR_RAISE(key, ToKeys(key, KeyUse::kCompare));
  }
  return keys;
}

Status CheckComparable(const arrow::DataType& type, std::string_view name,
                       std::string_view condition) {
  if (expr::IsOrdered(type)) return Status::OK();
  return UsageError(condition,
                    fmt::format("{} is a {}, and maps cannot be compared. Use "
                                "sort_array(map_entries(...)) in its place, or leave it out.",
                                Printable(name), ToDdl(type)));
}

}  // namespace ingate::frame
