#include "ingate/csv/parser.h"

#include <algorithm>

#include "ingate/base/text.h"
#include "ingate/csv/field_text.h"
#include "ingate/record/utf8.h"

namespace ingate::csv {
namespace {

constexpr size_t kTileBytes = 16 << 10;
constexpr size_t kFewestTileRows = 32;

}  // namespace

Parser::Parser(const Layout& layout)
    : layout_(layout),
      tokenizer_(layout.dialect, layout.simd),
      header_(layout),
      columns_by_field_(layout.fields, Fault::kNoColumn) {
  readers_.reserve(layout.bindings.size());
  for (const Binding& binding : layout.bindings) {
    readers_.emplace_back(layout, binding);
    columns_by_field_[binding.field] = binding.column;
  }
  for (const RescuedField& field : layout.rescued) {
    AppendJsonString(field.name, &rescue_keys_.emplace_back());
    rescue_keys_.back() += ':';
  }
}

void Parser::Parse(const TextBlock& block, ParsedBlock* out) {
  out->Reset(block.text);
  tokenizer_.Split(block);
  out->consumed = static_cast<int64_t>(tokenizer_.consumed());
  out->lines = tokenizer_.lines();
  SortOutRecords(out);
  for (const auto& [row, record] : ragged_) {
    first_fields_[row] = tokenizer_.Pad(*record, layout_.fields);
  }
  const bool only_counts =
      !layout_.check_fields && layout_.bindings.empty() && layout_.rescued.empty();
  const bool invalid =
      !only_counts && !IsUtf8(block.text.substr(0, out->consumed)) && FindInvalidBytes(out);
  ReadColumns(invalid && layout_.partial_rows, out);
  out->SortFaults();
}

void Parser::SortOutRecords(ParsedBlock* out) {
  const std::span<const Record> records = tokenizer_.records();
  const char* const text = out->text.data();
  const uint32_t* const field_ends = tokenizer_.field_ends();
  // With trailing fields, no record is usual.
  const size_t usual_fields = layout_.trailing_fields == 0 ? layout_.fields : 0;
  const int64_t max_bytes = layout_.max_record_bytes;
  first_fields_.Resize(records.size());
  out->rows.Resize(records.size());
  out->records = std::ssize(records);
  ragged_.clear();
  uint32_t rows = 0;
  for (const Record& record : records) {
    bool usual = record.kind == RecordKind::kFields && record.fields == usual_fields &&
                 record.span.end - record.span.begin <= max_bytes;
    if (usual) [[likely]] {
      // The first field nearly always shows that this is no empty row and no header.
      const std::string_view first(text + record.span.begin, text + field_ends[record.first_field]);
      usual = !first.empty() && std::min<uint8_t>(first.front(), first.back()) > ' ' &&
              first[0] != kByteOrderMark[0] &&
              (first.size() > 2 || first[0] != layout_.dialect.quote) && !header_.MayMatch(first);
    }
    if (!usual && ragged_.size() * layout_.fields > layout_.most_padded_fields) [[unlikely]] {
      out->records -= &records.back() - &record + 1;
      out->consumed = record.span.begin;
      out->lines = record.span.line;
      break;
    }
    if (usual || TakeUnusualRecord(record, rows, out)) [[likely]] {
      first_fields_[rows] = record.first_field;
      out->rows[rows++] = record.span;
    } else if (out->problem) {
      out->records -= &records.back() - &record + 1;
      break;
    }
  }
  out->rows.Resize(rows);
}

bool Parser::TakeUnusualRecord(const Record& record, uint32_t row, ParsedBlock* out) {
  const auto skip = [&](int64_t* lines) {
    *lines += tokenizer_.LinesOf(record);
    --out->records;
    return false;
  };
  if (record.kind == RecordKind::kComment) return skip(&out->skipped.comment);
  const int64_t size = record.span.end - record.span.begin;
  if (size > layout_.max_record_bytes) {
    out->AddTooLarge(record.span, size, layout_.max_record_bytes);
    return false;
  }
  if (record.kind != RecordKind::kFields) return TakeQuoteFault(record, row, out);
  if (layout_.blank == Blank::kEmptyFields ? AllEmpty(record, 0)
                                           : IsBlank(layout_.blank, out->TextOf(record.span))) {
    return skip(&out->skipped.blank);
  }
  HeaderMatcher::Match match = header_.Compare(tokenizer_, record);
  if (layout_.exact_header_only && match != HeaderMatcher::Match::kExact) {
    match = HeaderMatcher::Match::kNone;
  }
  if (match == HeaderMatcher::Match::kExact && AllEmpty(record, header_.names())) {
    return skip(&out->skipped.header);
  }
  if (match == HeaderMatcher::Match::kChanged) {
    out->problem = {
        record.span.line, "HEADER_REORDERED",
        "the header comes again with other names, or in another order. Split the file here."};
    return false;
  }
  if (match != HeaderMatcher::Match::kNone) {
    out->AddFault({.record = record.span, .cause = Cause::kLikeHeader});
    return false;
  }
  const size_t real_fields = layout_.fields - layout_.trailing_fields;
  if (record.fields == layout_.fields && AllEmpty(record, real_fields)) return true;
  const size_t expected = record.fields == layout_.fields ? real_fields : layout_.fields;
  return TakePartly(record, row,
                    {.cause = Cause::kFieldCount,
                     .found = record.fields,
                     .expected = static_cast<int64_t>(expected)},
                    out);
}

bool Parser::TakePartly(const Record& record, uint32_t row, Fault fault, ParsedBlock* out) {
  if (!layout_.check_fields || record.span.begin == record.span.end) {
    ragged_.emplace_back(row, &record);
    return true;
  }
  fault.record = record.span;
  if (layout_.partial_rows) {
    fault.row = row;
    ragged_.emplace_back(row, &record);
  }
  out->AddFault(fault);
  return layout_.partial_rows;
}

bool Parser::TakeQuoteFault(const Record& record, uint32_t row, ParsedBlock* out) {
  if (layout_.dialect.stray_quote == StrayQuote::kRaiseError) {
    out->problem = {record.span.line, "MALFORMED_CSV_RECORD",
                    "a quoted field does not close just before a separator or line end. Without "
                    "unescapedQuoteHandling=RAISE_ERROR only this line is rejected."};
    return false;
  }
  const Cause cause =
      record.kind == RecordKind::kUnclosedQuote ? Cause::kUnclosedQuote : Cause::kTextAfterQuote;
  return TakePartly(record, row,
                    {.column = ColumnOf(record.fields), .cause = cause, .found = record.fields + 1},
                    out);
}

bool Parser::AllEmpty(const Record& record, size_t first_field) {
  for (size_t field = first_field; field < record.fields; ++field) {
    const std::string_view text = Trim(tokenizer_.RawField(record, field));
    const bool two_quotes =
        text.size() == 2 && layout_.dialect.IsQuote(text[0]) && text[0] == text[1];
    if (!text.empty() && !two_quotes) return false;
  }
  return true;
}

void Parser::ReadColumns(bool check_text, ParsedBlock* out) {
  const size_t rows = out->rows.size();
  if (rows == 0) return;
  const size_t tile_rows = std::max(kFewestTileRows, kTileBytes * rows / tokenizer_.consumed());
  for (size_t begin = 0; begin < rows; begin += tile_rows) {
    const RowTile tile{tokenizer_.field_ends(), first_fields_.data(), begin,
                       std::min(begin + tile_rows, rows), check_text};
    for (ColumnReader& reader : readers_) reader.Read(tile, out);
    if (layout_.rescued.empty()) continue;
    for (size_t row = tile.begin; row < tile.end; ++row) Rescue(row, out);
  }
}

void Parser::Rescue(size_t row, ParsedBlock* out) {
  const Record record = RecordOfRow(row, *out);
  json_.clear();
  for (size_t i = 0; i < rescue_keys_.size(); ++i) {
    const auto text =
        FieldText(layout_.dialect, tokenizer_.RawField(record, layout_.rescued[i].field), &buffer_);
    if (!text || text->empty()) continue;
    json_ += json_.empty() ? '{' : ',';
    json_ += rescue_keys_[i];
    AppendJsonString(*text, &json_);
  }
  if (json_.empty()) {
    out->rescued.AddNull();
  } else {
    out->rescued.AddText(json_ += '}');
  }
}

bool Parser::FindInvalidBytes(ParsedBlock* out) {
  for (size_t i = 0, faults = out->faults.size(); i < faults; ++i) {
    const Fault fault = out->faults[i];
    if (fault.row == Fault::kNoRow && fault.cause != Cause::kTooLarge &&
        !IsUtf8(out->TextOf(fault.record))) {
      out->AddFault({.record = fault.record, .cause = Cause::kEncoding});
    }
  }
  bool found = false;
  for (size_t row = 0; row < out->rows.size(); ++row) {
    if (IsUtf8(out->TextOf(out->rows[row]))) continue;
    found = true;
    const Record record = RecordOfRow(row, *out);
    size_t field = 0;
    while (field + 1 < record.fields && IsUtf8(tokenizer_.RawField(record, field))) ++field;
    out->AddValueFault(
        row, ColumnOf(field), Cause::kEncoding,
        FieldText(layout_.dialect, tokenizer_.RawField(record, field), &buffer_).value_or(""));
  }
  return found;
}

Record Parser::RecordOfRow(size_t row, const ParsedBlock& block) const {
  return {block.rows[row], first_fields_[row], static_cast<uint32_t>(layout_.fields),
          RecordKind::kFields};
}

int32_t Parser::ColumnOf(size_t field) const {
  return field < columns_by_field_.size() ? columns_by_field_[field] : Fault::kNoColumn;
}

}  // namespace ingate::csv
