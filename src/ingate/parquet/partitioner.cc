#include "ingate/parquet/partitioner.h"

#include <algorithm>
#include <climits>
#include <numeric>
#include <set>
#include <string_view>
#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/parquet/dataset_writer.h"
#include "ingate/value/format.h"

namespace ingate {
namespace {

constexpr std::string_view kNullFolder = "__HIVE_DEFAULT_PARTITION__";
constexpr size_t kShortestSlice = 8;

// As Spark's escapePathName. With "/" among them, no value can leave its folder.
std::string Escaped(std::string_view text) {
  constexpr std::string_view kSpecial = "\"#%'*/:=?\\\x7F{[]^";
  std::string escaped;
  for (const char c : text) {
    if (static_cast<uint8_t>(c) < ' ' || kSpecial.find(c) != std::string_view::npos) {
      escaped += fmt::format("%{:02X}", static_cast<uint8_t>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

template <typename T>
std::shared_ptr<arrow::ArrayData> ArrayOf(std::vector<T> values) {
  const auto length = std::ssize(values);
  return arrow::ArrayData::Make(arrow::CTypeTraits<T>::type_singleton(), length,
                                {nullptr, arrow::Buffer::FromVector(std::move(values))}, 0);
}

Result<std::shared_ptr<arrow::ArrayData>> Take(const std::shared_ptr<arrow::ArrayData>& values,
                                               const std::shared_ptr<arrow::ArrayData>& rows) {
  ARROW_ASSIGN_OR_RAISE(
      const arrow::Datum taken,
      arrow::compute::Take(values, rows, arrow::compute::TakeOptions::NoBoundsCheck()));
  return taken.array();
}

bool IsConstant(std::span<const Slice> slices, int column) {
  return std::ranges::all_of(slices,
                             [&](const Slice& slice) { return slice.column(column).constant; });
}

bool IsOneArray(std::span<const Slice> slices, int column) {
  return std::ranges::all_of(slices, [&](const Slice& slice) {
    return slice.column(column).data == slices[0].column(column).data;
  });
}

/// Consecutive slices with the same constants, such as those of one source file.
struct Stretch {
  const Slice* first;
  /// Counted in rows, from the start of all the slices.
  int32_t end;
  /// All the sorted rows, with this stretch's constants.
  std::shared_ptr<Batch> batch;
};

std::vector<Stretch> FindStretches(std::span<const Slice> slices, std::span<const int> constants) {
  std::vector<Stretch> stretches = {{slices.data(), 0}};
  for (const Slice& slice : slices) {
    const auto differs = [&](int column) {
      return slice.column(column).data != stretches.back().first->column(column).data;
    };
    if (std::ranges::any_of(constants, differs))
      stretches.push_back({&slice, stretches.back().end});
    stretches.back().end += static_cast<int32_t>(slice.rows);
  }
  return stretches;
}

Result<std::shared_ptr<arrow::Array>> Join(std::span<const Slice> slices, int column) {
  arrow::ArrayVector parts;
  for (const Slice& slice : slices) {
    std::shared_ptr<arrow::ArrayData> data = slice.column(column).data;
    if (slice.column(column).constant) {
      ARROW_ASSIGN_OR_RAISE(data, Take(data, ArrayOf(std::vector<int32_t>(slice.rows))));
    } else {
      data = data->Slice(slice.offset, slice.rows);
    }
    parts.push_back(arrow::MakeArray(data));
  }
  return arrow::Concatenate(parts);
}

// Gives equal values, nulls too, one number, counting from 0 in order of appearance.
Result<std::shared_ptr<arrow::ArrayData>> Number(const std::shared_ptr<arrow::ArrayData>& values) {
  const arrow::compute::DictionaryEncodeOptions options(
      arrow::compute::DictionaryEncodeOptions::ENCODE);
  ARROW_ASSIGN_OR_RAISE(const arrow::Datum numbers,
                        arrow::compute::DictionaryEncode(values, options));
  return numbers.array();
}

Result<std::shared_ptr<arrow::ArrayData>> NumberRows(const arrow::ArrayVector& keys) {
  ARROW_ASSIGN_OR_RAISE(auto numbers, Number(keys[0]->data()));
  for (const auto& key : std::span(keys).subspan(1)) {
    ARROW_ASSIGN_OR_RAISE(const auto more, Number(key->data()));
    std::vector<int64_t> pairs(key->length());
    for (size_t row = 0; row < pairs.size(); ++row) {
      pairs[row] =
          (int64_t{numbers->GetValues<int32_t>(1)[row]} << 32) | more->GetValues<int32_t>(1)[row];
    }
    ARROW_ASSIGN_OR_RAISE(numbers, Number(ArrayOf(std::move(pairs))));
  }
  return numbers;
}

}  // namespace

Status CheckPartitionColumns(const arrow::Schema& schema, const std::vector<std::string>& names) {
  std::set<std::string> seen;
  for (const std::string& name : names) {
    const auto refuse = [&](std::string_view problem) {
      return UsageError("INVALID_PARTITION_COLUMN",
                        fmt::format("Cannot partition by {}: {}", Quoted(name), problem));
    };
    const auto field = schema.GetFieldByName(name);
    if (!field) {
      const std::vector<std::string> all = schema.field_names();
      return refuse("there is no such column." +
                    DidYouMean(name, std::vector<std::string_view>(all.begin(), all.end())));
    }
    if (name.starts_with('_') || name.starts_with('.')) {
      return refuse(
          "readers pass over folders that start with _ or a point, and would see no rows. "
          "Partition by a column of your own.");
    }
    if (field->type()->id() == arrow::Type::BINARY || arrow::is_nested(field->type()->id())) {
      return refuse("a folder's name cannot hold its type.");
    }
    if (!seen.insert(name).second) return refuse("it is named twice.");
    if (std::ssize(seen) == schema.num_fields()) return refuse("no column would be left.");
  }
  return Status::OK();
}

Partitioner::Partitioner(std::shared_ptr<arrow::Schema> schema,
                         const std::vector<std::string>& names, int64_t max_partitions)
    : schema_(std::move(schema)), max_partitions_(max_partitions) {
  for (const std::string& name : names) keys_.push_back(schema_->GetFieldIndex(name));
}

bool Partitioner::IsKey(int column) const {
  return std::ranges::find(keys_, column) != keys_.end();
}

Status Partitioner::CheckCount(size_t partitions) const {
  if (std::cmp_less_equal(partitions, max_partitions_)) return Status::OK();
  std::vector<std::string> names;
  names.reserve(keys_.size());
  for (const int key : keys_) names.push_back(Printable(schema_->field(key)->name()));
  return Refusal("TOO_MANY_PARTITIONS",
                 fmt::format("Partitioning by {} gives more than {}. Choose a column with fewer "
                             "values, or raise --max-partitions.",
                             Listed(names), Counted(max_partitions_, "partition")));
}

Result<std::string> Partitioner::FolderOf(const arrow::ArrayVector& keys, int64_t row) const {
  std::string folder;
  for (size_t i = 0; i < keys.size(); ++i) {
    const std::string& column = schema_->field(keys_[i])->name();
    const bool is_null = keys[i]->IsNull(row);
    const std::string value =
        is_null ? std::string(kNullFolder) : FormatValue(*keys[i]->data(), row);
    const std::string name = Escaped(column) + '=' + Escaped(value);
    const bool reads_as_null = !is_null && (value.empty() || value == kNullFolder);
    if (reads_as_null || name.size() > NAME_MAX) {
      return Refusal(
          "INVALID_PARTITION_VALUE",
          fmt::format("{} {} cannot name a partition: {}", Printable(column), Quoted(value),
                      reads_as_null ? "it would be read back as null. If it means null, "
                                      "set the option nullValue to it."
                                    : "a folder's name has at most 255 bytes."));
    }
    if (i > 0) folder += '/';
    folder += name;
  }
  return folder;
}

Result<std::vector<PartitionRows>> Partitioner::Split(std::span<const Slice> slices) const {
  arrow::ArrayVector keys;
  for (const int key : keys_) {
    ARROW_ASSIGN_OR_RAISE(keys.emplace_back(), Join(slices, key));
  }
  ARROW_ASSIGN_OR_RAISE(const auto numbered, NumberRows(keys));
  const size_t count = numbered->dictionary->length;
  ARROW_RETURN_NOT_OK(CheckCount(count));

  // A counting sort.
  const std::span numbers(numbered->GetValues<int32_t>(1), numbered->length);
  std::vector<int32_t> starts(count + 1);
  for (const int32_t number : numbers) ++starts[number + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int32_t> next = starts;
  std::vector<int32_t> sorted_rows(numbers.size());
  for (int32_t row = 0; row < std::ssize(numbers); ++row) sorted_rows[next[numbers[row]]++] = row;
  const auto order = ArrayOf(std::move(sorted_rows));

  // A constant stays one if each partition gets a slice for each stretch. That is dearer than
  // spelling the constant out only when those slices would be very short.
  std::vector<int> constants;
  for (int column = 0; column < schema_->num_fields(); ++column) {
    if (!IsKey(column) && IsConstant(slices, column)) constants.push_back(column);
  }
  std::vector<Stretch> stretches = FindStretches(slices, constants);
  if (stretches.size() * count * kShortestSlice > numbers.size()) {
    std::erase_if(constants, [&](int column) { return !IsOneArray(slices, column); });
    stretches = FindStretches(slices, constants);
  }

  Batch batch{order->length};
  for (int column = 0; column < schema_->num_fields(); ++column) {
    Column& sorted = batch.columns.emplace_back(Column{nullptr, true});
    if (IsKey(column) || std::ranges::binary_search(constants, column)) continue;
    ARROW_ASSIGN_OR_RAISE(const auto joined, Join(slices, column));
    sorted = {joined->data()};
    if (count > 1) ARROW_RETURN_NOT_OK(Take(joined->data(), order).Value(&sorted.data));
  }
  for (Stretch& stretch : stretches) {
    stretch.batch = std::make_shared<Batch>(batch);
    for (const int column : constants)
      stretch.batch->columns[column] = stretch.first->column(column);
  }

  std::vector<PartitionRows> partitions(count);
  const int64_t bytes =
      MeasureRows(batch, 0, batch.rows) +
      static_cast<int64_t>(stretches.size() * batch.columns.size() * sizeof(Column));
  const auto* origins = order->GetValues<int32_t>(1);
  for (size_t i = 0; i < count; ++i) {
    ARROW_ASSIGN_OR_RAISE(partitions[i].folder, FolderOf(keys, origins[starts[i]]));
    int64_t start = starts[i];
    for (const Stretch& stretch : stretches) {
      const int64_t rows =
          std::lower_bound(origins + start, origins + starts[i + 1], stretch.end) - origins - start;
      if (rows == 0) continue;
      partitions[i].slices.push_back({stretch.batch, start, rows, bytes * rows / batch.rows});
      start += rows;
    }
  }
  return partitions;
}

}  // namespace ingate
