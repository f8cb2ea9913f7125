#include "ingate/survey/csv_head.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/bytes.h"
#include "ingate/base/text.h"
#include "ingate/csv/field_text.h"
#include "ingate/csv/tokenizer.h"
#include "ingate/record/utf8.h"
#include "ingate/schema/schema.h"
#include "ingate/survey/file_kind.h"
#include "ingate/survey/table_shape.h"

namespace ingate {
namespace {

constexpr std::array<size_t, 3> kHeadSizes = {16 << 10, 256 << 10, 8 << 20};
constexpr size_t kLinesSearched = 100;
constexpr size_t kRecordsCounted = 100;

// The first records of a file, as one dialect splits them.
class Lines {
 public:
  Lines(csv::Dialect dialect, TextBlock block, bool cut_short)
      : dialect_(std::move(dialect)), tokenizer_(dialect_), text_(block.text) {
    tokenizer_.Split(block);
    all_ = tokenizer_.records();
    if (cut_short && !all_.empty()) all_ = all_.first(all_.size() - 1);
  }
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;
  ~Lines() = default;

  std::span<const csv::Record> all() const { return all_; }
  uint32_t LinesOf(const csv::Record& record) const { return tokenizer_.LinesOf(record); }

  std::string_view TextOf(const csv::Record& record) const {
    return text_.substr(record.span.begin, record.span.end - record.span.begin);
  }

  size_t OffsetAfter(const csv::Record& record) const {
    return &record == &tokenizer_.records().back() ? tokenizer_.consumed()
                                                   : (&record + 1)->span.begin;
  }

  std::vector<std::string> FieldsOf(const csv::Record& record) const {
    std::vector<std::string> fields;
    if (record.kind != csv::RecordKind::kFields) return fields;
    for (size_t field = 0; field < record.fields; ++field)
      fields.emplace_back(Field(record, field));
    return fields;
  }

  bool EmptyFrom(const csv::Record& record, size_t field) const {
    while (field < record.fields && Field(record, field).empty()) ++field;
    return field >= record.fields && record.kind == csv::RecordKind::kFields;
  }

  // At most `most` of those from `from` on that are neither blank nor comments.
  std::vector<const csv::Record*> Filled(size_t most, size_t from = 0) const {
    std::vector<const csv::Record*> filled;
    for (const csv::Record& record : all_.subspan(from)) {
      if (filled.size() == most) break;
      if (record.kind != csv::RecordKind::kComment && !EmptyFrom(record, 0)) {
        filled.push_back(&record);
      }
    }
    return filled;
  }

 private:
  std::string_view Field(const csv::Record& record, size_t field) const {
    return Trim(FieldText(dialect_, tokenizer_.RawField(record, field), &buffer_).value_or(""));
  }

  csv::Dialect dialect_;
  csv::Tokenizer tokenizer_;
  std::string_view text_;
  std::span<const csv::Record> all_;
  mutable std::string buffer_;
};

// One look at the first bytes of a file.
class HeadReader {
 public:
  HeadReader(const std::string& path, const arrow::Schema& schema, const ColumnNames& names,
             const ReadOptions& options, std::string_view text, bool whole_file, bool last_look)
      : path_(path),
        schema_(schema),
        names_(names),
        options_(options),
        text_(text),
        whole_file_(whole_file),
        last_look_(whole_file || last_look) {}

  // Gives nothing if it needs more of the file.
  Result<std::optional<CsvHead>> Read() {
    ARROW_ASSIGN_OR_RAISE(head_.dialect, csv::MakeDialect(options_));
    if (text_.starts_with(kByteOrderMark)) head_.start.offset = std::ssize(kByteOrderMark);
    ARROW_ASSIGN_OR_RAISE(bool done, SkipLeadingLines());
    if (done && schema_.num_fields() == 0) {
      ARROW_ASSIGN_OR_RAISE(done, FindByShape());
    } else if (done) {
      ARROW_ASSIGN_OR_RAISE(done, BindsByName(options_) ? FindByNames() : FindByCounts());
    }
    return done ? std::optional(std::move(head_)) : std::nullopt;
  }

 private:
  Lines Split(csv::Dialect dialect) const {
    return {std::move(dialect),
            {text_.substr(head_.start.offset), last_look_},
            last_look_ && !whole_file_};
  }

  // The user's separator or the file's own, else each common one that fits the other options.
  std::vector<csv::Dialect> Candidates() const {
    if (options_.separator || separator_named_) return {head_.dialect};
    std::vector<csv::Dialect> dialects;
    for (const char separator : {',', ';', '\t', '|'}) {
      dialects.push_back(head_.dialect);
      dialects.back().separator = separator;
      if (!CheckDialect(dialects.back()).ok()) dialects.pop_back();
    }
    return dialects;
  }

  // Those of skipRows, and the "sep=;" that spreadsheets understand.
  Result<bool> SkipLeadingLines() {
    const std::string_view start = text_.substr(head_.start.offset, 5);
    if (options_.skip_rows == 0 && AsciiLower(start).find("sep=") == std::string::npos) return true;
    csv::Dialect unquoted = head_.dialect;
    unquoted.quote = unquoted.comment = '\0';
    const Lines lines = Split(unquoted);
    if (std::cmp_less_equal(lines.all().size(), options_.skip_rows) && !whole_file_) {
      if (!last_look_) return false;
      return BadOption("skipRows", std::to_string(options_.skip_rows), "skips more than 8 MiB.");
    }
    const int64_t base = head_.start.offset;
    for (const csv::Record& line : lines.all()) {
      const bool names_separator = line.span.line == 0 && TakeSeparator(lines.TextOf(line));
      if (!names_separator && std::cmp_greater_equal(line.span.line, options_.skip_rows)) break;
      head_.titles.push_back({head_.start.line++, std::string(lines.TextOf(line))});
      head_.start.offset = base + static_cast<int64_t>(lines.OffsetAfter(line));
      ++head_.skipped.title;
    }
    return true;
  }

  bool TakeSeparator(std::string_view line) {
    if (line.size() > 2 && line.front() == '"' && line.back() == '"') {
      line = line.substr(1, line.size() - 2);
    }
    if (line.size() < 5 || AsciiLower(line.substr(0, 4)) != "sep=" ||
        line.find_first_not_of(line[4], 4) != std::string_view::npos) {
      return false;
    }
    csv::Dialect named = head_.dialect;
    named.separator = line.substr(4, 1);
    separator_named_ = !options_.separator && CheckDialect(named).ok();
    if (separator_named_) head_.dialect = std::move(named);
    return true;
  }

  size_t CountKnownNames(const std::vector<std::string>& fields) const {
    std::set<int32_t> columns;
    for (const std::string& field : fields) {
      if (const auto column = names_.Find(field)) columns.insert(*column);
    }
    return columns.size();
  }

  Result<bool> FindByNames() {
    struct Candidate {
      uint32_t offset;
      size_t known;
      bool all_known;
      const csv::Dialect* dialect;
    };
    const size_t columns = schema_.num_fields();
    const std::vector<csv::Dialect> dialects = Candidates();
    std::vector<Candidate> candidates;
    size_t most_known = 0;
    bool searched_enough = last_look_;
    std::string first_line;
    for (const csv::Dialect& dialect : dialects) {
      const Lines lines = Split(dialect);
      const auto filled = lines.Filled(kLinesSearched);
      searched_enough |= filled.size() == kLinesSearched;
      if (filled.empty() && whole_file_) return TakePositional(lines);
      for (const csv::Record* record : filled) {
        if (first_line.empty()) first_line = lines.TextOf(*record);
        const std::vector<std::string> fields = lines.FieldsOf(*record);
        const size_t known = CountKnownNames(fields);
        if (known == columns && record == filled[0]) return TakeNamed(dialect, record->span.begin);
        if (known > 0)
          candidates.push_back(
              {record->span.begin, known, known > 1 && known == fields.size(), &dialect});
        most_known = std::max(most_known, known);
      }
    }
    if (2 * most_known <= columns && !searched_enough) return false;
    // The first line that comes near the best: what is above the header is not read as records, so
    // a fuller header further down must not win.
    std::erase_if(candidates,
                  [&](const Candidate& c) { return 2 * c.known <= most_known && !c.all_known; });
    if (candidates.empty()) return NoHeader(first_line);
    const Candidate best = std::ranges::min(
        candidates, {}, [&](const Candidate& c) { return std::pair(c.offset, columns - c.known); });
    return TakeNamed(*best.dialect, best.offset);
  }

  Status NoHeader(std::string_view first_line) const {
    const bool is_text = IsUtf8(first_line) && first_line.find('\0') == std::string_view::npos;
    std::vector<std::string> names = schema_.field_names();
    std::ranges::transform(names, names.begin(), [](const auto& name) { return Printable(name); });
    return (is_text ? Refusal : Unreadable)(
        "HEADER_NOT_FOUND",
        fmt::format("{}: no line near the top carries the contract's column names ({}). The first "
                    "line is {}. {}",
                    Printable(path_), Listed(names), Quoted(first_line),
                    is_text ? "Set the option header=false if there is no header, or sep for "
                              "another separator; give aliases for other names."
                            : "That is not UTF-8 text: set the option encoding."));
  }

  Result<bool> TakeNamed(const csv::Dialect& dialect, uint32_t offset) {
    head_.dialect = dialect;
    const Lines lines = Split(dialect);
    const auto header =
        std::ranges::find(lines.all(), offset, [](const auto& r) { return r.span.begin; });
    TakeHeader(lines, *header);
    if (std::cmp_greater(head_.header.size(), kMaxColumns)) {
      return Refusal("TOO_MANY_COLUMNS",
                     fmt::format("{}:{}: the header has {}; the limit is {}.", Printable(path_),
                                 head_.header_line, Counted(std::ssize(head_.header), "column"),
                                 WithCommas(kMaxColumns)));
    }
    size_t named = head_.header.size();
    while (head_.header[named - 1].empty()) --named;
    return CountFields(lines, lines.Filled(kRecordsCounted, header - lines.all().begin() + 1),
                       named, head_.header.size());
  }

  void SkipLinesAbove(const Lines& lines, const csv::Record& header) {
    for (const csv::Record* line = lines.all().data(); line != &header; ++line) {
      if (line->kind == csv::RecordKind::kComment) {
        head_.skipped.comment += lines.LinesOf(*line);
      } else if (lines.EmptyFrom(*line, 0)) {
        head_.skipped.blank += lines.LinesOf(*line);
      } else {
        head_.skipped.title += lines.LinesOf(*line);
        head_.titles.push_back({head_.start.line + line->span.line,
                                std::string(lines.TextOf(*line)), lines.FieldsOf(*line)});
      }
    }
  }

  void TakeHeader(const Lines& lines, const csv::Record& header) {
    SkipLinesAbove(lines, header);
    head_.header = lines.FieldsOf(header);
    head_.header_line = head_.start.line + header.span.line;
    head_.skipped.header = lines.LinesOf(header);
    head_.start = {head_.start.offset + static_cast<int64_t>(lines.OffsetAfter(header)),
                   head_.header_line + head_.skipped.header};
  }

  // Some programs end each record with a separator, but not the header, or the other way round.
  // That must be the rule in the file: one such record more likely has a value out of place.
  bool CountFields(const Lines& lines, const std::vector<const csv::Record*>& records, size_t named,
                   size_t declared) {
    constexpr size_t kEnoughRecords = 10;
    if (records.size() < kEnoughRecords && !last_look_) return false;
    std::map<size_t, size_t> counts;
    for (const csv::Record* record : records) {
      if (record->fields >= named && lines.EmptyFrom(*record, declared)) ++counts[record->fields];
    }
    head_.fields = declared;
    size_t most = 4 * counts[declared];
    for (const auto& [fields, count] : counts) {
      if (count <= most || (fields > declared && (count < 2 || 2 * count <= records.size())))
        continue;
      head_.fields = fields;
      most = count;
    }
    head_.trailing_fields = head_.fields - std::min(head_.fields, declared);
    return true;
  }

  // Without names to go by, the separator is the one that gives most records the right width.
  Result<bool> FindByCounts() {
    const size_t columns = schema_.num_fields();
    const std::vector<csv::Dialect> dialects = Candidates();
    const csv::Dialect* tied = nullptr;
    int64_t most = 0;
    for (const csv::Dialect& dialect : dialects) {
      if (columns == 1 || dialects.size() == 1) break;
      const Lines lines = Split(dialect);
      const int64_t fitting = std::ranges::count_if(lines.Filled(kRecordsCounted), [&](auto* r) {
        return r->fields >= columns && lines.EmptyFrom(*r, columns);
      });
      if (fitting == most && most > 0) tied = &dialect;
      if (fitting <= most) continue;
      most = fitting;
      head_.dialect = dialect;
      tied = nullptr;
    }
    if (tied != nullptr) {
      return Refusal(
          "AMBIGUOUS_SEPARATOR",
          fmt::format("{}: both {} and {} split the records into {}. Set the option sep.",
                      Printable(path_), Quoted(head_.dialect.separator), Quoted(tied->separator),
                      Counted(schema_.num_fields(), "field")));
    }
    return TakePositional(Split(head_.dialect));
  }

  // Without a contract, the separator is the one that gives most records the same width.
  Result<bool> FindByShape() {
    TableShape best;
    for (const csv::Dialect& dialect : Candidates()) {
      const Lines lines = Split(dialect);
      const auto filled = lines.Filled(kLinesSearched);
      if (filled.size() < kLinesSearched && !last_look_) return false;
      std::vector<std::vector<std::string>> records;
      records.reserve(filled.size());
      for (const csv::Record* record : filled) records.push_back(lines.FieldsOf(*record));
      const TableShape shape = FindTableShape(records, options_.header);
      if (best.width == 0 ? shape.width == 0 : !shape.IsBetterThan(best)) continue;
      best = shape;
      head_.dialect = dialect;
    }
    const Lines lines = Split(head_.dialect);
    if (best.width == 0) return true;
    const csv::Record& first = *lines.Filled(kLinesSearched)[best.first];
    if (best.has_header) return TakeNamed(head_.dialect, first.span.begin);
    if (std::cmp_greater(best.width, kMaxColumns)) {
      return Refusal("TOO_MANY_COLUMNS", fmt::format("{}: the records have more than {} fields.",
                                                     Printable(path_), WithCommas(kMaxColumns)));
    }
    SkipLinesAbove(lines, first);
    head_.start = {head_.start.offset + first.span.begin, head_.start.line + first.span.line};
    head_.fields = best.width;
    return true;
  }

  Result<bool> TakePositional(const Lines& lines) {
    auto records = lines.Filled(kRecordsCounted);
    if (options_.header.value_or(true) && !records.empty()) {
      TakeHeader(lines, *records[0]);
      records.erase(records.begin());
    } else if (options_.header.value_or(true) && last_look_ && !whole_file_) {
      return NoHeader("");
    }
    return CountFields(lines, records, schema_.num_fields(), schema_.num_fields());
  }

  const std::string& path_;
  const arrow::Schema& schema_;
  const ColumnNames& names_;
  const ReadOptions& options_;
  const std::string_view text_;
  const bool whole_file_;
  const bool last_look_;
  bool separator_named_ = false;
  CsvHead head_;
};

}  // namespace

Result<CsvHead> ReadCsvHead(const std::string& path, Input* input, const arrow::Schema& schema,
                            const ColumnNames& names, const ReadOptions& options) {
  Scratch<char> buffer;
  for (const size_t* size = kHeadSizes.data();; ++size) {
    ARROW_ASSIGN_OR_RAISE(const size_t read, input->ReadAt(0, {buffer.Extend(*size), *size}));
    std::string_view text(buffer.data(), read);
    ARROW_RETURN_NOT_OK(CheckIsText(path, text));
    const bool whole_file = read < *size;
    if (!whole_file && text.ends_with('\r')) text.remove_suffix(1);
    HeadReader reader(path, schema, names, options, text, whole_file, *size == kHeadSizes.back());
    ARROW_ASSIGN_OR_RAISE(std::optional<CsvHead> head, reader.Read());
    if (head) return *std::move(head);
  }
}

Result<CsvHead> GuessCsvHead(const std::string& path, Input* input, const ReadOptions& options) {
  return ReadCsvHead(path, input, arrow::Schema(arrow::FieldVector()), {}, options);
}

}  // namespace ingate
