#include "ingate/csv/printer.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <arrow/type_traits.h>

#include "ingate/base/text.h"
#include "ingate/value/format.h"

namespace ingate::csv {
namespace {

// From here on, a search for each mark beats a look at each byte.
constexpr size_t kLongText = 64;

// What Java's trim removes.
bool IsBlank(char c) { return static_cast<uint8_t>(c) <= ' '; }

// In a column that is not text, "" is read as null.
size_t ColumnToQuote(std::span<const Elements> columns) {
  const auto found = std::ranges::find_if(
      columns, [](const Elements& values) { return !arrow::is_binary_like(values.type().id()); });
  return found == columns.end() ? 0 : found - columns.begin();
}

}  // namespace

Result<Printer> Printer::Make(const PrintOptions& options, std::string line_end) {
  const ReadOptions& shared = options.shared;
  ARROW_ASSIGN_OR_RAISE(Dialect dialect, MakeDialect(shared));
  if (options.spark_defaults) dialect.escape = shared.escape.value_or('\\');
  // Whoever reads the file may take such a line for a comment.
  if (dialect.comment == '\0') dialect.comment = '#';
  dialect.trim_leading = shared.trim_leading.value_or(options.spark_defaults);
  dialect.trim_trailing = shared.trim_trailing.value_or(options.spark_defaults);
  ARROW_ASSIGN_OR_RAISE(ValuePrinter values, ValuePrinter::Make(options));
  return Printer(options, std::move(dialect), std::move(values), std::move(line_end));
}

Printer::Printer(const PrintOptions& options, Dialect dialect, ValuePrinter values,
                 std::string line_end)
    : dialect_(std::move(dialect)),
      values_(std::move(values)),
      line_end_(std::move(line_end)),
      null_word_(options.shared.null_value.value_or("")),
      empty_word_(options.shared.empty_value.value_or(
          std::string(2, options.spark_defaults || dialect_.quote == '\0' ? '"' : dialect_.quote))),
      escape_escape_(options.escape_escape.value_or(dialect_.escape)),
      quote_all_(options.quote_all),
      escape_quotes_(options.escape_quotes),
      spark_defaults_(options.spark_defaults),
      guards_leading_(!spark_defaults_ && !options.shared.trim_leading && dialect_.quote != '\0'),
      guards_trailing_(!spark_defaults_ && !options.shared.trim_trailing && dialect_.quote != '\0'),
      marks_(std::string{dialect_.separator[0], dialect_.quote, '\n', '\r'} +
             dialect_.line_separator) {
  for (const char mark : marks_) is_mark_[static_cast<uint8_t>(mark)] = true;
}

bool Printer::HasMark(std::string_view text) const {
  if (text.size() > kLongText) {
    return std::ranges::any_of(
        marks_, [&](char mark) { return text.find(mark) != std::string_view::npos; });
  }
  bool found = false;
  for (const char c : text) found |= is_mark_[static_cast<uint8_t>(c)];
  return found;
}

bool Printer::NeedsQuotes(std::string_view text) const {
  const std::string_view separator = dialect_.separator;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (!is_mark_[static_cast<uint8_t>(c)]) continue;
    if (c == dialect_.quote) {
      if (escape_quotes_ || at == 0) return true;
      continue;
    }
    if (c != separator[0] || dialect_.line_separator.find(c) != std::string::npos) return true;
    // A long separator may begin in the value and end in the separator that follows.
    const auto rest = text.substr(at, separator.size());
    if (separator.starts_with(rest) && separator.starts_with(separator.substr(rest.size()))) {
      return true;
    }
  }
  return false;
}

void Printer::AppendField(std::string_view text, bool is_first, std::string* out) const {
  bool quoted =
      quote_all_ || (is_first && (text.starts_with(dialect_.comment) ||
                                  (!spark_defaults_ && text.starts_with(kByteOrderMark))));
  while (dialect_.trim_leading && !text.empty() && IsBlank(text.front())) text.remove_prefix(1);
  quoted = quoted || NeedsQuotes(text);
  while (dialect_.trim_trailing && !text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  if (text.empty()) {
    *out += WordAsField(empty_word_, is_first);
    return;
  }
  if (!quoted && !(guards_leading_ && IsBlank(text.front())) &&
      !(guards_trailing_ && IsBlank(text.back()))) {
    *out += text;
    return;
  }
  *out += dialect_.quote;
  for (const char c : text) {
    if (c == dialect_.quote) {
      *out += dialect_.escape;
    } else if (c == dialect_.escape && escape_escape_ != '\0') {
      *out += escape_escape_;
    }
    *out += c;
  }
  *out += dialect_.quote;
}

/// The word for null or for the empty string may bring its own quotes.
std::string Printer::WordAsField(std::string_view word, bool is_first) const {
  if (std::ranges::all_of(word, IsBlank)) {
    const std::string quote(quote_all_ ? 1 : 0, dialect_.quote);
    return quote + std::string(dialect_.trim_leading || dialect_.trim_trailing ? "" : word) + quote;
  }
  if (word.size() >= 2 && word.front() == dialect_.quote && word.back() == dialect_.quote) {
    return std::string(word);
  }
  std::string field;
  AppendField(word, is_first, &field);
  return field;
}

bool Printer::MayBeBlank(size_t columns) const {
  return !spark_defaults_ &&
         (columns == 1 || (guards_leading_ && std::ranges::all_of(dialect_.separator, IsBlank)));
}

/// Most values are fields as they stand, and are left in place.
void Printer::MakeFields(std::span<const Elements> columns, size_t column, Texts* texts) const {
  const Elements& values = columns[column];
  const bool is_first = column == 0;
  const bool fills_blank_lines = MayBeBlank(columns.size()) && column == ColumnToQuote(columns);
  const bool has_marks = HasMark(texts->joined());
  const std::string null_field = WordAsField(null_word_, is_first);
  std::string field;
  for (int64_t row = 0; row < values.count; ++row) {
    const std::string_view text = (*texts)[row];
    if (values.IsNull(row)) {
      field = null_field;
    } else if (quote_all_ || text.empty() || IsBlank(text.front()) || IsBlank(text.back()) ||
               text.front() == dialect_.comment || text.front() == kByteOrderMark[0] ||
               (has_marks && HasMark(text))) {
      field.clear();
      AppendField(text, is_first, &field);
    } else {
      continue;
    }
    // Readers pass over a blank line.
    const auto adds_nothing = [&](const Elements& other) {
      return &other == &values || other.IsNull(row);
    };
    if (fills_blank_lines && std::ranges::all_of(field, IsBlank) &&
        std::ranges::all_of(columns, adds_nothing)) {
      field = dialect_.quote + field + dialect_.quote;
    }
    texts->Replace(row, field);
  }
  texts->Pad();
}

void Printer::Spell(const Elements& values, Texts* out) const {
  const arrow::Type::type type = values.type().id();
  if (arrow::is_nested(type)) {
    SpellNested(values, out);
  } else if (type == arrow::Type::BINARY && spark_defaults_) {
    out->Clear();
    for (int64_t i = 0; i < values.count; ++i) {
      AppendValue(*values.data, values.start + i, {.shown = true}, out->buffer());
      out->End();
    }
  } else {
    values_.Print(values, out);
  }
}

/// As Spark's to_csv shows them: {1, a}, [1, 2] and {k -> v}.
void Printer::SpellNested(const Elements& values, Texts* out) const {
  const arrow::Type::type type = values.type().id();
  const Elements inner = type == arrow::Type::STRUCT ? values : values.Items();
  const auto parts = type == arrow::Type::LIST ? std::vector{inner} : inner.Fields();
  std::vector<Texts> texts(parts.size());
  for (size_t i = 0; i < parts.size(); ++i) Spell(parts[i], &texts[i]);

  out->Clear();
  std::string& text = *out->buffer();
  const auto append = [&](std::string_view before, size_t part, int64_t at) {
    const bool is_null = parts[part].IsNull(at);
    text += before;
    if (!before.empty() && !(is_null && null_word_.empty())) text += ' ';
    text += is_null ? null_word_ : texts[part][at];
  };
  for (int64_t row = 0; row < values.count; ++row) {
    text += type == arrow::Type::LIST ? '[' : '{';
    if (type == arrow::Type::STRUCT) {
      for (size_t part = 0; part < parts.size(); ++part) append(part > 0 ? "," : "", part, row);
    } else {
      const int32_t* offsets = values.offsets() + row;
      for (int64_t at = offsets[0]; at < offsets[1]; ++at) {
        append(at > offsets[0] ? "," : "", 0, at - inner.start);
        if (type == arrow::Type::MAP) append(" ->", 1, at - inner.start);
      }
    }
    text += type == arrow::Type::LIST ? ']' : '}';
    out->End();
  }
}

std::string Printer::Header(std::span<const std::string> names) const {
  std::string header;
  for (const std::string& name : names) {
    const bool is_first = &name == names.data();
    if (!is_first) header += dialect_.separator;
    AppendField(name, is_first, &header);
  }
  return header + line_end_;
}

void Printer::Print(std::span<const Elements> columns, std::vector<Texts>* fields,
                    Texts* out) const {
  const int64_t rows = columns[0].count;
  const Glue separator(dialect_.separator);
  const Glue line_end(line_end_);
  size_t bytes = rows * ((columns.size() * separator.size()) + line_end.size());
  fields->resize(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    Texts& texts = (*fields)[i];
    Spell(columns[i], &texts);
    MakeFields(columns, i, &texts);
    bytes += texts.joined().size();
  }
  out->Fill(rows, bytes, [&](int64_t row, char* at) {
    for (const Texts& texts : *fields) at = separator.CopyTo(CopyPadded(texts[row], at));
    return line_end.CopyTo(at - separator.size());
  });
}

}  // namespace ingate::csv
