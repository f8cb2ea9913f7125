#include "ingate/parquet/partitioner.h"

#include <algorithm>
#include <climits>
#include <numeric>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/files.h"
#include "ingate/io/partition_path.h"
#include "ingate/parquet/dictionary.h"
#include "ingate/parquet/leaf_reader.h"
#include "ingate/parquet/reorder.h"
#include "ingate/value/calendar.h"
#include "ingate/value/format.h"

namespace ingate {
namespace {

constexpr size_t kShortestSlice = 8;
// Where runs of one partition are this long on average, they are passed on without a copy.
constexpr size_t kShortestRun = 48;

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
  uint32_t end;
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
    stretches.back().end += static_cast<uint32_t>(slice.rows);
  }
  return stretches;
}

/// Gives a key's equal values one number, from 1 up, and null 0. Returns how many there may be.
template <typename Values>
Result<size_t> NumberValues(std::span<const Slice> slices, const Leaf& key, uint32_t* numbers) {
  LevelFinder finder;
  Levels levels;
  Values values;
  Scratch<uint32_t> indices;
  Dictionary<Values> dictionary;
  dictionary.Reset(SIZE_MAX / 8);
  for (LeafReader reader(slices, key, &finder); !reader.done();) {
    ARROW_ASSIGN_OR_RAISE(const int64_t rows, reader.Next(&levels, &values));
    indices.Resize(values.size());
    dictionary.Index(values.span(), indices.data());
    const uint32_t* index = indices.data();
    if (levels.definitions.empty()) {
      for (int64_t row = 0; row < rows; ++row) numbers[row] = index[row] + 1;
    } else {
      for (int64_t row = 0; row < rows; ++row) {
        numbers[row] = levels.definitions[row] == 0 ? 0 : *index++ + 1;
      }
    }
    numbers += rows;
  }
  return dictionary.size() + 1;
}

/// Gives the rows of one partition one number. Returns a limit that no number reaches.
Result<size_t> NumberRows(std::span<const Slice> slices, const arrow::Schema& schema,
                          std::span<const int> keys, std::span<uint32_t> numbers) {
  size_t limit = 0;
  Scratch<uint32_t> more;
  for (const int key : keys) {
    std::vector<Leaf> leaf;
    ARROW_RETURN_NOT_OK(AppendLeaves(*schema.field(key), key, &leaf));
    const bool is_first = key == keys.front();
    if (!is_first) more.Resize(numbers.size());
    ARROW_ASSIGN_OR_RAISE(
        limit, VisitStorage(leaf[0].storage, [&]<typename Values>(std::type_identity<Values>) {
          return NumberValues<Values>(slices, leaf[0], is_first ? numbers.data() : more.data());
        }));
    if (is_first) continue;
    std::vector<int64_t> pairs(numbers.size());
    for (size_t row = 0; row < pairs.size(); ++row) {
      pairs[row] = (int64_t{numbers[row]} << 32) | more[row];
    }
    Dictionary<Scratch<int64_t>> dictionary;
    dictionary.Reset(pairs.size());
    dictionary.Index(pairs, numbers.data());
    limit = dictionary.size();
  }
  return limit;
}

bool HasLongRuns(std::span<const uint32_t> numbers) {
  size_t runs = 1;
  for (size_t row = 1; row < numbers.size(); ++row)
    runs += numbers[row] != numbers[row - 1] ? 1 : 0;
  return runs == 1 || runs * kShortestRun <= numbers.size();
}

/// Each number's runs of rows, as slices of the batches that they are in.
std::vector<PartitionRows> RunsOf(std::span<const Slice> slices, const uint32_t* numbers,
                                  size_t limit) {
  std::vector<PartitionRows> partitions(limit);
  for (Slice rest : slices) {
    while (rest.rows > 0) {
      int64_t rows = 1;
      while (rows < rest.rows && numbers[rows] == numbers[0]) ++rows;
      partitions[numbers[0]].slices.push_back(rest.TakeFirst(rows));
      numbers += rows;
    }
  }
  std::erase_if(partitions, [](const PartitionRows& each) { return each.slices.empty(); });
  return partitions;
}

/// A counting sort, which turns the numbers into the rows' new places. Returns where each number's
/// rows start, and then the end.
std::vector<uint32_t> NumbersToPlaces(size_t limit, std::span<uint32_t> numbers) {
  std::vector<uint32_t> starts(limit + 1);
  for (const uint32_t number : numbers) ++starts[number + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint32_t> next = starts;
  for (uint32_t& number : numbers) number = next[number]++;
  starts.erase(std::ranges::unique(starts).begin(), starts.end());
  return starts;
}

/// As the zone's clocks show it; nothing if they show the same for an earlier instant.
std::optional<std::string> LocalTime(int64_t micros, const TimeZone& zone) {
  const int64_t seconds = (micros / kMicrosPerSecond) - (micros % kMicrosPerSecond < 0 ? 1 : 0);
  const int32_t offset = zone.OffsetAtInstant(seconds);
  if (zone.OffsetAt(seconds + offset) != offset) return std::nullopt;
  const auto local = arrow::Buffer::FromVector<int64_t>({micros + (offset * kMicrosPerSecond)});
  return FormatValue(
      arrow::ArrayData(arrow::timestamp(arrow::TimeUnit::MICRO), 1, {nullptr, local}, 0), 0);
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
                         const std::vector<std::string>& names, int64_t max_partitions,
                         PartitionStyle style)
    : schema_(std::move(schema)), max_partitions_(max_partitions), style_(style) {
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
  return Refusal(
      "TOO_MANY_PARTITIONS",
      fmt::format("Partitioning by {} gives more than {}. Choose a column with fewer "
                  "values, or raise {}.",
                  Listed(names), Counted(max_partitions_, "partition"), style_.limit_setting));
}

Result<std::string> Partitioner::NameOf(int key, const Slice& slice, int64_t row) const {
  const std::string& column = schema_->field(key)->name();
  const arrow::ArrayData& data = *slice.column(key).data;
  const int64_t index = slice.column(key).constant ? 0 : slice.offset + row;
  if (IsNullAt(data, index)) return fmt::format("{}={}", Escaped(column), kNullPartition);

  std::string value = FormatValue(data, index);
  const auto refuse = [&](std::string_view problem) {
    return Refusal("INVALID_PARTITION_VALUE",
                   fmt::format("{} {} cannot name a partition: {}.", Printable(column),
                               Quoted(value), problem));
  };
  if (data.type->id() == arrow::Type::TIMESTAMP &&
      !static_cast<const arrow::TimestampType&>(*data.type).timezone().empty()) {
    auto local = LocalTime(data.GetValues<int64_t>(1)[index], style_.zone);
    if (!local) {
      return refuse("the time zone's clocks show that time twice. Set the time zone to UTC");
    }
    value = *std::move(local);
  }
  if (value.empty() || value == kNullPartition) {
    return refuse(
        fmt::format("it would be read back as null. If it means null, {}", style_.to_make_null));
  }
  std::string name = Escaped(column) + '=' + Escaped(value);
  if (name.ends_with("._COPYING_")) return refuse("readers pass over a folder of that name");
  if (name.size() > NAME_MAX) return refuse("a folder's name has at most 255 bytes");
  return name;
}

Result<std::string> Partitioner::FolderOf(const Slice& slice, int64_t row) const {
  std::string folder;
  for (const int key : keys_) {
    ARROW_ASSIGN_OR_RAISE(const std::string name, NameOf(key, slice, row));
    folder = JoinPath(folder, name);
  }
  return folder;
}

Result<std::vector<PartitionRows>> Partitioner::Split(std::span<const Slice> slices) const {
  size_t rows = 0;
  for (const Slice& slice : slices) rows += slice.rows;
  Scratch<uint32_t> numbers;
  numbers.Resize(rows);
  ARROW_ASSIGN_OR_RAISE(const size_t limit,
                        NumberRows(slices, *schema_, keys_, {numbers.data(), rows}));
  if (!HasLongRuns(numbers.span())) return Sort(slices, {numbers.data(), rows}, limit);
  std::vector<PartitionRows> partitions = RunsOf(slices, numbers.data(), limit);
  ARROW_RETURN_NOT_OK(CheckCount(partitions.size()));
  for (PartitionRows& partition : partitions) {
    ARROW_ASSIGN_OR_RAISE(partition.folder, FolderOf(partition.slices[0], 0));
  }
  return partitions;
}

Result<std::vector<PartitionRows>> Partitioner::Sort(std::span<const Slice> slices,
                                                     std::span<uint32_t> numbers,
                                                     size_t limit) const {
  std::vector<uint32_t> slice_starts = {0};
  for (const Slice& slice : slices) slice_starts.push_back(slice_starts.back() + slice.rows);
  const uint32_t rows = slice_starts.back();
  const std::vector<uint32_t> starts = NumbersToPlaces(limit, numbers);
  const size_t count = starts.size() - 1;
  ARROW_RETURN_NOT_OK(CheckCount(count));
  Reorderer reorderer(slices, numbers);
  const uint32_t* origins = reorderer.origins().data();

  std::vector<PartitionRows> partitions(count);
  for (size_t i = 0; i < count; ++i) {
    const uint32_t row = origins[starts[i]];
    const auto slice = std::ranges::upper_bound(slice_starts, row) - slice_starts.begin() - 1;
    ARROW_ASSIGN_OR_RAISE(partitions[i].folder, FolderOf(slices[slice], row - slice_starts[slice]));
  }

  // A constant stays one if each partition gets a slice for each stretch. That is dearer than
  // spelling the constant out only when those slices would be very short.
  std::vector<int> constants;
  for (int column = 0; column < schema_->num_fields(); ++column) {
    if (!IsKey(column) && IsConstant(slices, column)) constants.push_back(column);
  }
  std::vector<Stretch> stretches = FindStretches(slices, constants);
  if (stretches.size() * count * kShortestSlice > rows) {
    std::erase_if(constants, [&](int column) { return !IsOneArray(slices, column); });
    stretches = FindStretches(slices, constants);
  }

  Batch batch{rows};
  for (int column = 0; column < schema_->num_fields(); ++column) {
    Column& sorted = batch.columns.emplace_back(Column{nullptr, true});
    if (IsKey(column) || std::ranges::binary_search(constants, column)) continue;
    ARROW_ASSIGN_OR_RAISE(sorted.data, reorderer.Copy(column));
    sorted.constant = false;
  }
  for (Stretch& stretch : stretches) {
    stretch.batch = std::make_shared<Batch>(batch);
    for (const int column : constants)
      stretch.batch->columns[column] = stretch.first->column(column);
  }

  const int64_t bytes =
      MeasureRows(batch, 0, batch.rows) +
      static_cast<int64_t>(stretches.size() * batch.columns.size() * sizeof(Column));
  for (size_t i = 0; i < count; ++i) {
    int64_t start = starts[i];
    for (const Stretch& stretch : stretches) {
      const int64_t taken =
          std::lower_bound(origins + start, origins + starts[i + 1], stretch.end) - origins - start;
      if (taken == 0) continue;
      partitions[i].slices.push_back({stretch.batch, start, taken, bytes * taken / rows});
      start += taken;
    }
  }
  return partitions;
}

}  // namespace ingate
