#include "ingate/csv/field_text.h"

#include <algorithm>

namespace ingate::csv {
namespace {

char* Copy(std::string_view text, char* out) { return std::copy_n(text.data(), text.size(), out); }

size_t FindQuoteOrEscape(const Dialect& dialect, std::string_view text) {
  if (dialect.escape == dialect.quote || dialect.escape == '\0') return text.find(dialect.quote);
  const auto* found = std::ranges::find_if(
      text, [&](char c) { return c == dialect.quote || dialect.MayEscape(c); });
  return found == text.end() ? std::string_view::npos : found - text.begin();
}

}  // namespace

char* Unquote(const Dialect& dialect, std::string_view field, char* const out) {
  char* end = out;
  for (std::string_view rest = field.substr(1);;) {
    const size_t at = FindQuoteOrEscape(dialect, rest);
    if (at == std::string_view::npos) {
      // Either BACK_TO_DELIMITER ended the field before any closing quote, or the line did.
      const bool went_back = dialect.stray_quote == StrayQuote::kBackToDelimiter;
      return went_back ? Copy(field, out) : Copy(rest, end);
    }
    end = Copy(rest.substr(0, at), end);
    const char mark = rest[at];
    rest.remove_prefix(at + 1);
    if (!rest.empty() && dialect.Escapes(mark, rest[0])) {
      *end++ = rest[0];
      rest.remove_prefix(1);
      continue;
    }
    if (dialect.IsQuote(mark)) {
      if (std::ranges::all_of(rest, IsSpace)) return end;
      if (dialect.closes_at_last_quote && rest.find_first_not_of(mark) == std::string_view::npos) {
        return Copy(rest, end);
      }
      if (dialect.stray_quote == StrayQuote::kSkipValue) return nullptr;
      if (dialect.stray_quote == StrayQuote::kStopAtDelimiter ||
          dialect.stray_quote == StrayQuote::kRejectLine) {
        return Copy(field, out);
      }
      if (dialect.stray_quote == StrayQuote::kBackToDelimiter) {
        // As in Spark, a stray quote stays before a space. Else the field may close at a later one.
        if (dialect.closes_at_last_quote && IsSpace(rest[0])) return Copy(field, out);
        if (dialect.closes_at_last_quote && rest.find(mark) == rest.size() - 1) continue;
        return Copy(rest, Copy({field.begin(), rest.begin() - 1}, out));
      }
    }
    *end++ = mark;
  }
}

std::optional<std::string_view> FieldText(const Dialect& dialect, std::string_view raw,
                                          std::string* buffer) {
  const std::string_view field = TrimField(dialect, raw);
  if (field.empty()) return std::nullopt;
  if (!dialect.IsQuote(field[0])) return field;
  buffer->resize(field.size());
  const char* end = Unquote(dialect, field, buffer->data());
  if (end == nullptr) return std::nullopt;
  return std::string_view(buffer->data(), end);
}

}  // namespace ingate::csv
