#include "ingate/csv/tokenizer.h"

#include <utility>

namespace ingate::csv {

void Tokenizer::Split(const TextBlock& block) {
  text_ = block.text;
  consumed_ = lines_ = 0;
  field_ends_.Clear();
  records_.Clear();
  scanner_.set_unclosed_before(block.unclosed_before);
  do {
    if (simd_) TakeRegularRecords();
  } while (consumed_ < text_.size() && TakeOneRecord(block.at_end));
}

uint32_t Tokenizer::Pad(const Record& record, size_t fields) {
  const auto first = static_cast<uint32_t>(field_ends_.size());
  if (record.kind == RecordKind::kFields) {
    if (record.fields >= fields) return record.first_field;
    field_ends_.Extend(fields);
    field_ends_.Append(&field_ends_[record.first_field], record.fields);
  } else {
    Dialect lenient = dialect_;
    if (lenient.stray_quote == StrayQuote::kRejectLine) {
      lenient.stray_quote = StrayQuote::kStopAtDelimiter;
    }
    RecordScanner scanner(lenient);
    scanner.StartRecord(record.span.begin);
    scanner.Scan(text_.substr(0, record.span.end), 0, true, &field_ends_);
    if (scanner.record().kind != RecordKind::kFields) field_ends_.Append(record.span.end);
  }
  for (uint32_t end = field_ends_.span().back(); field_ends_.size() < first + fields;) {
    field_ends_.Append(end += dialect_.separator.size());
  }
  return first;
}

void Tokenizer::TakeRegularRecords() {
  const bool multi_line =
      dialect_.multi_line && std::cmp_greater_equal(consumed_, scanner_.unclosed_before());
  auto first_field = static_cast<uint32_t>(field_ends_.size());
  line_ends_.Clear();
  IndexRegularText(dialect_, text_, consumed_, multi_line, &field_ends_, &line_ends_);

  const std::string_view text = text_;
  const uint32_t line_end_size = dialect_.line_separator.size();
  const uint32_t* const field_ends = field_ends_.data();
  const uint32_t first_line = lines_;
  uint32_t begin = consumed_;
  uint32_t line = lines_;
  Record* record = records_.Extend(line_ends_.size());
  for (const LineEnd line_end : line_ends_.span()) {
    const uint32_t end = field_ends[line_end.field_ends - 1];
    uint32_t next = end + line_end_size;
    if (line_end_size == 0) {
      next += text[end] == '\r' && end + 1 < text.size() && text[end + 1] == '\n' ? 2 : 1;
    } else if (next > text.size()) {
      break;  // It was matched against the padding.
    }
    *record++ = {
        {begin, end, line}, first_field, line_end.field_ends - first_field, RecordKind::kFields};
    begin = next;
    line = first_line + line_end.lines;
    first_field = line_end.field_ends;
  }
  records_.Resize(record - records_.data());
  field_ends_.Resize(first_field);
  consumed_ = begin;
  lines_ = line;
}

bool Tokenizer::TakeOneRecord(bool at_end) {
  const auto first_field = static_cast<uint32_t>(field_ends_.size());
  scanner_.StartRecord(static_cast<int64_t>(consumed_));
  if (!scanner_.Scan(text_, 0, at_end, &field_ends_)) return false;
  const ScannedRecord& record = scanner_.record();
  if (record.kind != RecordKind::kFields) field_ends_.Resize(first_field);
  records_.Append({{static_cast<uint32_t>(consumed_), static_cast<uint32_t>(record.end), lines_},
                   first_field,
                   static_cast<uint32_t>(record.fields),
                   record.kind});
  consumed_ = record.next;
  lines_ += record.lines;
  return true;
}

}  // namespace ingate::csv
