#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "ingate/csv/field_text.h"
#include "ingate/csv/format.h"
#include "ingate/csv/parser.h"
#include "ingate/infer/counting.h"
#include "ingate/infer/value_counter.h"

namespace ingate::infer {
namespace {

// The gate's own parser, with no column to fill, says which records are good.
class CsvCounter : public BlockParser {
 public:
  CsvCounter(const csv::Layout& layout, Counting* counting)
      : layout_(layout),
        counting_(counting),
        parser_(layout),
        classifier_(counting->settings(), counting->readings()),
        columns_(counting->counts_values() ? layout.fields - layout.trailing_fields : 0) {}

  void Parse(const TextBlock& block, ParsedBlock* out) override {
    parser_.Parse(block, out);
    BlockCounts counts;
    Sighting usual;
    const std::vector<RowRange> all = {{0, static_cast<uint32_t>(out->rows.size())}};
    for (const RowRange range : layout_.partial_rows ? all : out->RowsWithoutFaults()) {
      for (uint32_t row = range.begin; row < range.end; ++row) {
        const RecordSpan span = out->rows[row];
        Note({}, {span.begin, span.line}, &usual);
        if (!counting_->Samples(out->TextOf(span))) continue;
        ++counts.sampled;
        tile_.push_back(parser_.RecordOfRow(row, *out));
        if (tile_.size() == kTileRows) CountTile();
      }
    }
    CountTile();
    if (usual.count > 0) counts.widths[static_cast<int64_t>(layout_.fields)] = usual;
    for (ValueCounter& column : columns_) counts.columns.push_back({.classes = column.Take()});
    counting_->Leave(out, std::move(counts));
  }

 private:
  // A column at a time, so that branches are predictable, over rows that stay in the cache.
  static constexpr size_t kTileRows = 128;

  void CountTile() {
    for (size_t field = 0; field < columns_.size(); ++field) CountColumn(field);
    tile_.clear();
  }

  void CountColumn(size_t field) {
    ValueCounter& column = columns_[field];
    const csv::Tokenizer& tokenizer = parser_.tokenizer();
    const char quote = layout_.dialect.quote;
    for (const csv::Record& record : tile_) {
      const std::string_view raw = tokenizer.RawField(record, field);
      const Spot spot{record.span.begin, record.span.line};
      if (raw.empty()) continue;
      if (std::min<uint8_t>(raw.front(), raw.back()) > ' ' && raw[0] != quote) [[likely]] {
        column.AddPadded<Origin::kCsvField>(&classifier_, raw, spot);
      } else {
        CountUnusual(raw, spot, &column);
      }
    }
  }

  [[gnu::noinline]] void CountUnusual(std::string_view raw, Spot spot, ValueCounter* column) {
    std::string_view text = csv::TrimField(layout_.dialect, raw);
    if (!text.empty() && layout_.dialect.IsQuote(text[0])) {
      char* const begin = unquoted_.Extend(text.size());
      const char* const end = csv::Unquote(layout_.dialect, text, begin);
      if (end == nullptr) return;
      text = {begin, end};
      if (text.empty() && layout_.empty_value) {
        column->Add(classifier_.Classify(Origin::kCsvField, *layout_.empty_value),
                    *layout_.empty_value, spot);
      }
    }
    if (!text.empty()) column->AddPadded<Origin::kCsvField>(&classifier_, text, spot);
  }

  const csv::Layout& layout_;
  Counting* counting_;
  csv::Parser parser_;
  Classifier classifier_;
  std::vector<ValueCounter> columns_;
  std::vector<csv::Record> tile_;
  Scratch<char> unquoted_;
};

class Format : public TextFormat {
 public:
  Format(csv::Layout layout, Counting* counting)
      : layout_(std::move(layout)), records_(csv::MakeFormat(layout_)), counting_(counting) {}

  std::unique_ptr<BlockParser> MakeParser() const override {
    return std::make_unique<CsvCounter>(layout_, counting_);
  }

  std::optional<BoundaryGuess> GuessBoundary(std::string_view window) const override {
    return records_->GuessBoundary(window);
  }

  Result<RecordExtent> Measure(int64_t begin, int64_t unclosed_before,
                               const ReadWindow& read) const override {
    return records_->Measure(begin, unclosed_before, read);
  }

  int64_t max_record_bytes() const override { return layout_.max_record_bytes; }

 private:
  csv::Layout layout_;
  std::unique_ptr<TextFormat> records_;
  Counting* counting_;
};

}  // namespace

std::unique_ptr<TextFormat> MakeCountingFormat(csv::Layout layout, Counting* counting) {
  return std::make_unique<Format>(std::move(layout), counting);
}

}  // namespace ingate::infer
