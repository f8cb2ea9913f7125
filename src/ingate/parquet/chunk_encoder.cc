#include "ingate/parquet/chunk_encoder.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <tuple>
#include <utility>

#include "ingate/parquet/bit_packing.h"
#include "ingate/parquet/bounds.h"
#include "ingate/parquet/dictionary.h"
#include "ingate/parquet/encodings.h"
#include "ingate/parquet/leaf_reader.h"
#include "ingate/parquet/page_writer.h"

namespace ingate {
namespace {

// A reader holds a chunk's whole dictionary in memory.
constexpr size_t kMaxDictionaryBytes = 8 << 20;
// Working memory that has grown to hold a page of this size is given back.
constexpr size_t kHugePageBytes = 4 << 20;
constexpr size_t kShortestProbe = 128;

template <typename Values>
struct TypedMemory {
  Values values;
  Dictionary<Values> dictionary;
};

}  // namespace

struct ChunkEncoder::Workspace {
  explicit Workspace(arrow::Compression::type codec) : pages(codec) {}

  std::tuple<TypedMemory<Scratch<bool>>, TypedMemory<Scratch<int32_t>>,
             TypedMemory<Scratch<int64_t>>, TypedMemory<Scratch<float>>,
             TypedMemory<Scratch<double>>, TypedMemory<Scratch<WideDecimal>>, TypedMemory<Strings>>
      typed;
  Levels levels;
  LevelFinder level_finder;
  Scratch<uint32_t> indices;
  StringEncoder strings;
  Bytes page;
  PageWriter pages;
  bool oversized = false;
};

namespace {

int BitsFor(size_t largest) { return std::max(static_cast<int>(std::bit_width(largest)), 1); }

/// Joins equal neighbours into one run of the hybrid encoding.
class RunWriter {
 public:
  RunWriter(int width, Bytes* out) : width_(width), out_(out) {}

  void Add(uint32_t value, size_t count) {
    if (value != value_) Flush();
    value_ = value;
    count_ += count;
  }

  void Flush() {
    if (count_ > 0) AppendRun(value_, count_, width_, out_);
    count_ = 0;
  }

 private:
  int width_;
  Bytes* out_;
  uint32_t value_ = 0;
  size_t count_ = 0;
};

/// One column chunk. It starts with a dictionary, and leaves that for good at the first page that
/// shows a direct encoding to be smaller.
template <typename Values>
class Chunk {
 public:
  Chunk(std::span<const Slice> slices, const Leaf& leaf, ChunkEncoder::Workspace& memory)
      : slices_(slices),
        leaf_(leaf),
        memory_(memory),
        levels_(memory.levels),
        page_(memory.page),
        values_(std::get<TypedMemory<Values>>(memory.typed).values),
        dictionary_(std::get<TypedMemory<Values>>(memory.typed).dictionary) {
    for (const Slice& slice : slices) rows_ += slice.rows;
  }

  Result<ChunkSummary> Encode(StopToken stop, Bytes* out) {
    memory_.pages.StartChunk(out);
    ARROW_ASSIGN_OR_RAISE(const bool written, WriteIfConstant());
    if (!written) {
      if (use_dictionary_) dictionary_.Reset(rows_);
      for (LeafReader reader(slices_, leaf_, &memory_.level_finder); !reader.done();) {
        ARROW_RETURN_NOT_OK(stop.Check());
        ARROW_ASSIGN_OR_RAISE(const int64_t rows, reader.Next(&levels_, &values_));
        rows_read_ += rows;
        WritePage();
      }
    }
    if (entries_used_ > 0) WriteDictionary();

    ChunkSummary summary{memory_.pages.layout(), bounds_.Encode(leaf_)};
    summary.layout.nulls = summary.layout.levels - values_read_;
    return summary;
  }

 private:
  using Span = Dictionary<Values>::Span;

  static constexpr bool kStrings = std::is_same_v<Values, Strings>;
  static constexpr bool kBoolean = std::is_same_v<Values, Scratch<bool>>;
  static constexpr bool kIntegers =
      std::is_same_v<Values, Scratch<int32_t>> || std::is_same_v<Values, Scratch<int64_t>>;

  /// The best encoding without a dictionary.
  struct Direct {
    Encoding encoding;
    double bytes_per_value;
  };

  /// If the column is constant within each slice, writes one page with a run for each value.
  Result<bool> WriteIfConstant() {
    const auto is_constant = [&](const Slice& slice) {
      return slice.column(leaf_.column).constant;
    };
    if (kBoolean || !std::ranges::all_of(slices_, is_constant)) return false;
    LeafReader reader(slices_, leaf_, &memory_.level_finder, LeafReader::Rows::kFirstOfEachSlice);
    ARROW_RETURN_NOT_OK(reader.Next(&levels_, &values_));
    if (!reader.done() || values_.span().size_bytes() > kHugePageBytes) return false;

    memory_.indices.Resize(values_.size());
    dictionary_.Reset(values_.size());
    dictionary_.Index(values_.span(), memory_.indices.data());
    entries_used_ = dictionary_.size();

    const auto level_of = [&](size_t slice) {
      return levels_.definitions.empty() ? leaf_.max_definition : levels_.definitions[slice];
    };
    page_.Resize(0);
    AppendLevels(leaf_.max_definition, [&](int width) {
      RunWriter runs(width, &page_);
      for (size_t i = 0; i < slices_.size(); ++i) runs.Add(level_of(i), slices_[i].rows);
      runs.Flush();
    });
    if (entries_used_ == 0) {
      memory_.pages.WriteDataPage(Encoding::kPlain, rows_, {ViewOf(page_)});
      return true;
    }
    RunWriter runs(AppendIndexWidth(), &page_);
    const uint32_t* index = memory_.indices.data();
    for (size_t i = 0; i < slices_.size(); ++i) {
      if (!levels_.definitions.empty() && levels_.definitions[i] == 0) continue;
      runs.Add(*index++, slices_[i].rows);
      values_read_ += slices_[i].rows;
    }
    runs.Flush();
    memory_.pages.WriteDataPage(Encoding::kDictionary, rows_, {ViewOf(page_)});
    return true;
  }

  void WritePage() {
    const Span values = values_.span();
    values_read_ += values.size();
    memory_.oversized = memory_.oversized || values.size_bytes() > kHugePageBytes ||
                        levels_.definitions.span().size_bytes() > kHugePageBytes;

    use_dictionary_ = use_dictionary_ && IndexIfItPays(values);
    Encoding encoding = Encoding::kDictionary;
    if (!use_dictionary_) encoding = values.empty() ? Encoding::kPlain : direct().encoding;

    page_.Resize(0);
    AppendLevels(leaf_.max_repetition,
                 [&](int width) { AppendHybrid(levels_.repetitions.span(), width, &page_); });
    AppendLevels(leaf_.max_definition, [&](int width) {
      if (levels_.definitions.empty()) {
        AppendRun(leaf_.max_definition, levels_.count, width, &page_);
      } else {
        AppendHybrid(levels_.definitions.span(), width, &page_);
      }
    });
    PageBody body;
    if (use_dictionary_) {
      entries_used_ = dictionary_.size();
      AppendHybrid(memory_.indices.span(), AppendIndexWidth(), &page_);
      body = {ViewOf(page_)};
    } else {
      bounds_.Include(values);
      body = AppendDirect(encoding, values);
    }
    memory_.pages.WriteDataPage(encoding, levels_.count, body);
  }

  void WriteDictionary() {
    const Span entries = dictionary_.entries().first(entries_used_);
    bounds_.Include(entries);
    page_.Clear();
    memory_.pages.WriteDictionaryPage(entries.size(), AppendDirect(Encoding::kPlain, entries).head);
  }

  /// Has `append` write one kind of levels after their size, unless all must be 0.
  template <typename Append>
  void AppendLevels(Level highest, Append append) {
    if (highest == 0) return;
    const size_t start = page_.size() + sizeof(uint32_t);
    page_.Resize(start);
    append(BitsFor(highest));
    StoreUnaligned(&page_[start - sizeof(uint32_t)], static_cast<uint32_t>(page_.size() - start));
  }

  int AppendIndexWidth() {
    const int width = BitsFor(entries_used_ - 1);
    page_.Append(static_cast<char>(width));
    return width;
  }

  /// Finds the page's dictionary indices, unless the dictionary should be left here.
  bool IndexIfItPays(Span values) {
    memory_.indices.Resize(values.size());
    if (values.empty()) return entries_used_ > 0;
    if (values.size_bytes() > kHugePageBytes ||
        dictionary_.entries().size_bytes() > kMaxDictionaryBytes) {
      return false;
    }

    const bool first_page = entries_used_ == 0;
    const double later = static_cast<double>(rows_ - rows_read_) *
                         static_cast<double>(values_read_) / static_cast<double>(rows_read_);
    size_t indexed = 0;
    const auto index_up_to = [&](size_t end) {
      const size_t begin = std::exchange(indexed, end);
      dictionary_.Index(values.first(end).subspan(begin), memory_.indices.data() + begin);
      return dictionary_.size();
    };
    const auto try_first = [&](size_t count) {
      return DictionaryTrial{.indices = memory_.indices.span().first(count),
                             .entries_halfway = index_up_to(count / 2),
                             .entries = index_up_to(count),
                             .first_page = first_page,
                             .values_left = later + static_cast<double>(values.size() - count)};
    };
    // A short chunk is little more than its first page, so a trial of all that would cost as much
    // as writing it. A sixteenth of it favours the dictionary, as common values repeat first.
    const size_t probed = (values.size() + static_cast<size_t>(later)) / 16;
    if (first_page && probed >= kShortestProbe && probed <= values.size() / 2) {
      const DictionaryTrial probe = try_first(probed);
      if (probe.entries * 2 > probed && !DictionaryPays(probe, direct().bytes_per_value)) {
        return false;
      }
    }
    const DictionaryTrial trial = try_first(values.size());

    // Few new entries settle it without a trial, except against deltas, which can cost nothing.
    const bool few_are_new = (trial.entries - entries_used_) * 16 <= values.size();
    if (few_are_new && !(kIntegers && first_page)) return true;
    return DictionaryPays(trial, direct().bytes_per_value);
  }

  /// Chosen on first use, by trying each encoding on the start of the current page.
  const Direct& direct() {
    if (direct_) return *direct_;
    const Span sample = Sample();
    const auto attempt = [&](Encoding encoding) {
      page_.Clear();
      const size_t bytes = memory_.pages.CompressedSize(AppendDirect(encoding, sample));
      const double each = static_cast<double>(bytes) / static_cast<double>(sample.size());
      // Encodings are tried from the quickest to write, so a later one must be clearly smaller.
      if (!direct_ || each < 0.95 * direct_->bytes_per_value) direct_ = {encoding, each};
    };
    if constexpr (kIntegers) attempt(Encoding::kDelta);
    if constexpr (kStrings) attempt(Encoding::kDeltaLengths);
    if (kStrings && sample.size_bytes() <= kHugePageBytes) attempt(Encoding::kDeltaStrings);
    if (!direct_ || sample.size_bytes() <= kHugePageBytes) attempt(Encoding::kPlain);
    return *direct_;
  }

  /// Small beside the chunk, so that trials take a small share of its time.
  Span Sample() const {
    constexpr size_t kMostBytes = 32 << 10;
    const Span values = values_.span();
    // One more than a whole number of delta blocks.
    const size_t wanted = 1 + (kDeltaBlock * std::clamp<size_t>(rows_ / (64 * kDeltaBlock), 1, 16));
    size_t count = std::min(values.size(), wanted);
    while (count > 1 && values.first(count).size_bytes() > kMostBytes) count /= 2;
    return values.first(count);
  }

  PageBody AppendDirect(Encoding encoding, Span values) {
    std::string_view tail;
    if (encoding == Encoding::kPlain) {
      if constexpr (std::is_same_v<Values, Scratch<WideDecimal>>) {
        AppendBigEndian(values, leaf_.decimal_width, &page_);
      } else {
        AppendPlain(values, &page_);
      }
    } else if constexpr (kIntegers) {
      AppendDelta(values, &page_);
    } else if constexpr (kStrings) {
      tail = encoding == Encoding::kDeltaLengths
                 ? memory_.strings.AppendDeltaLengths(values, &page_)
                 : memory_.strings.AppendDeltaStrings(values, &page_);
    }
    return {ViewOf(page_), tail};
  }

  std::span<const Slice> slices_;
  const Leaf& leaf_;
  ChunkEncoder::Workspace& memory_;
  Levels& levels_;
  Bytes& page_;
  Values& values_;
  Dictionary<Values>& dictionary_;

  size_t rows_ = 0;
  size_t rows_read_ = 0;
  size_t values_read_ = 0;
  bool use_dictionary_ = !kBoolean;
  // The page that ends the dictionary adds entries that no page refers to.
  size_t entries_used_ = 0;
  std::optional<Direct> direct_;
  Bounds<Values> bounds_;
};

}  // namespace

ChunkEncoder::ChunkEncoder(arrow::Compression::type codec) : codec_(codec) {}
ChunkEncoder::~ChunkEncoder() = default;

Result<ChunkSummary> ChunkEncoder::Encode(std::span<const Slice> slices, const Leaf& leaf,
                                          StopToken stop, Bytes* out) {
  if (!workspace_) workspace_ = std::make_unique<Workspace>(codec_);
  auto summary = VisitStorage(leaf.storage, [&]<typename Values>(std::type_identity<Values>) {
    return Chunk<Values>(slices, leaf, *workspace_).Encode(stop, out);
  });
  if (workspace_->oversized) workspace_.reset();
  return summary;
}

}  // namespace ingate
