// Spark's DDL for columns and types, by recursive descent.

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/characters.h"
#include "ingate/base/text.h"
#include "ingate/schema/interval.h"
#include "ingate/schema/parsers.h"
#include "ingate/schema/schema.h"
#include "ingate/schema/type_names.h"

namespace ingate {
namespace {

using TypePointer = std::shared_ptr<arrow::DataType>;

constexpr int kMaxPrecision = 38;
constexpr size_t kMaxTypeNameSize = 64;
constexpr std::string_view kPastedSpace = "\u00A0";

struct Advice {
  std::string_view type;
  std::string_view text;
};

constexpr std::string_view kUseStringForLength = " Its length would not be checked. Use STRING.";

// Types that Spark or other databases have, for which the nearest spelling would mislead.
constexpr auto kAdvice = std::to_array<Advice>({
    {"varchar", kUseStringForLength},
    {"nvarchar", kUseStringForLength},
    {"char", kUseStringForLength},
    {"character", kUseStringForLength},
    {"text", " Use STRING."},
    {"str", " Use STRING."},
    {"uuid", " Use STRING."},
    {"json", " Use STRING."},
    {"time", " Use STRING."},
    {"interval", " Use STRING."},
    {"variant", " Use STRING."},
    {"void", " Use STRING."},
    {"bool", " Use BOOLEAN."},
    {"int64", " Use BIGINT."},
    {"int8", " Use TINYINT for 8 bits, or BIGINT for 8 bytes."},
    {"float64", " Use DOUBLE."},
    {"float8", " Use DOUBLE."},
    {"number", " Use DECIMAL(precision,scale), BIGINT or DOUBLE."},
    {"datetime", " Use TIMESTAMP, or TIMESTAMP_NTZ for times with no zone."},
});

std::string AdviceFor(std::string_view word) {
  const auto* advice = std::ranges::find(kAdvice, AsciiLower(word), &Advice::type);
  if (advice != kAdvice.end()) return std::string(advice->text);
  std::vector<std::string_view> names = {"DECIMAL", "ARRAY", "MAP", "STRUCT"};
  for (const NamedType& named : NamedTypes()) names.push_back(named.name);
  std::string nearest = DidYouMean(word.substr(0, kMaxTypeNameSize), names);
  if (!nearest.empty()) return nearest;
  return " Use a type such as STRING, INT, BIGINT, DOUBLE, DECIMAL(10,2), DATE or TIMESTAMP.";
}

class DdlParser {
 public:
  // With rules, it reads the types of a DataFrame rather than those of a file.
  explicit DdlParser(std::string_view text, std::optional<TypeRules> rules = std::nullopt)
      : text_(text), rest_(text), rules_(rules) {
    SkipSpace();
  }

  Result<arrow::FieldVector> ReadColumns() {
    DdlParser ahead = *this;
    if (ahead.TakeKeyword("STRUCT") && ahead.Take('<')) {
      *this = ahead;
      ARROW_ASSIGN_OR_RAISE(arrow::FieldVector fields, ReadStructFields(0));
      ARROW_RETURN_NOT_OK(ExpectEnd("the end"));
      return fields;
    }
    if (rest_.empty()) return arrow::FieldVector();
    ARROW_ASSIGN_OR_RAISE(arrow::FieldVector fields, ReadFields(0));
    ARROW_RETURN_NOT_OK(ExpectEnd("a comma, NOT NULL, COMMENT or the end"));
    return fields;
  }

  Result<TypePointer> ReadLoneType() {
    ARROW_ASSIGN_OR_RAISE(TypePointer type, ReadType(0));
    ARROW_RETURN_NOT_OK(ExpectEnd("the end"));
    return type;
  }

  Result<TypePointer> ReadTypeOrColumns() {
    DdlParser ahead = *this;
    const bool is_name = ahead.TakeWord().empty() || ahead.Take(':') || !ahead.PeekWord().empty();
    const bool is_interval = AsciiEqualsIgnoreCase(PeekWord(), "INTERVAL");
    if (!is_name || (is_interval && DdlParser(*this).ReadLoneType().ok())) return ReadLoneType();
    ARROW_ASSIGN_OR_RAISE(const arrow::FieldVector fields, ReadColumns());
    return arrow::struct_(fields);
  }

 private:
  Result<arrow::FieldVector> ReadFields(int depth) {
    arrow::FieldVector fields;
    do {
      ARROW_ASSIGN_OR_RAISE(fields.emplace_back(), ReadField(depth));
      if (std::ssize(fields) > kMaxColumns) return CheckFields(fields);
    } while (Take(','));
    return fields;
  }

  Result<arrow::FieldVector> ReadStructFields(int depth) {
    if (Take('>')) return arrow::FieldVector();
    ARROW_ASSIGN_OR_RAISE(arrow::FieldVector fields, ReadFields(depth));
    if (!Take('>')) return Expected("a comma or >");
    if (!rules_) ARROW_RETURN_NOT_OK(CheckFields(fields));
    return fields;
  }

  Result<std::shared_ptr<arrow::Field>> ReadField(int depth) {
    ARROW_ASSIGN_OR_RAISE(std::string name, ReadName());
    Take(':');
    if (PeekWord().empty() && !rest_.empty() && !rest_.starts_with(',')) {
      return Expected("a type", " Put a name with punctuation in backticks, as in `unit-price`.");
    }
    ARROW_ASSIGN_OR_RAISE(TypePointer type, ReadType(depth));
    bool nullable = true;
    while (true) {
      if (TakeKeyword("NOT")) {
        if (!TakeKeyword("NULL")) return Expected("NULL");
        nullable = false;
      } else if (TakeKeyword("COMMENT")) {
        ARROW_RETURN_NOT_OK(SkipString());
      } else {
        return arrow::field(std::move(name), std::move(type), nullable);
      }
    }
  }

  Result<std::string> ReadName() {
    if (!rest_.starts_with('`')) {
      const std::string_view word = TakeWord();
      if (!word.empty()) return std::string(word);
      const bool quoted = rest_.starts_with('"') || rest_.starts_with('\'');
      return Expected("a column name", quoted ? " Quote a name with backticks: `order id`." : "");
    }
    std::string name;
    for (size_t i = 1; i < rest_.size(); ++i) {
      if (rest_.substr(i).starts_with("``")) {
        ++i;
      } else if (rest_[i] == '`') {
        Advance(i + 1);
        return name;
      }
      name += rest_[i];
    }
    return Error("PARSE_SYNTAX_ERROR", "this backtick is not closed. Close it after the name.");
  }

  Status SkipString() {
    if (!rest_.starts_with('\'') && !rest_.starts_with('"')) return Expected("a text in quotes");
    const char quote = rest_[0];
    for (size_t i = 1; i < rest_.size(); ++i) {
      if (rest_[i] == '\\' || (rest_[i] == quote && rest_.substr(i + 1).starts_with(quote))) {
        ++i;
      } else if (rest_[i] == quote) {
        Advance(i + 1);
        return Status::OK();
      }
    }
    return Error("PARSE_SYNTAX_ERROR", "this quote is not closed. Close it after the comment.");
  }

  Result<TypePointer> ReadType(int depth) {
    const DdlParser start = *this;
    const std::string_view word = TakeWord();
    if (word.empty()) return Expected("a type");
    const auto is = [&](std::string_view name) { return AsciiEqualsIgnoreCase(word, name); };
    if (is("DECIMAL") || is("DEC") || is("NUMERIC")) return ReadDecimal(start);
    if (is("ARRAY") || is("MAP") || is("STRUCT")) {
      if (depth == kMaxNesting) {
        return start.Error("NESTING_TOO_DEEP",
                           fmt::format("types nest more than {} deep. Flatten them.", kMaxNesting));
      }
      if (!Take('<')) {
        return Error("INCOMPLETE_TYPE_DEFINITION",
                     "say what it holds, as in ARRAY<INT>, MAP<STRING, INT> or STRUCT<id: INT>.");
      }
      return is("STRUCT") ? ReadStruct(depth + 1) : ReadCollection(is("MAP"), depth + 1);
    }
    if (rules_) {
      if (is("VOID")) return arrow::null();
      if (is("INTERVAL")) return ReadInterval(start);
      if (is("TIMESTAMP") && rules_->timestamp_ntz) return arrow::timestamp(arrow::TimeUnit::MICRO);
      if ((is("VARCHAR") || is("CHAR") || is("CHARACTER")) && rules_->sized_text && Take('(')) {
        ARROW_RETURN_NOT_OK(ReadNumber("the length"));
        if (!Take(')')) return Expected(")");
        return arrow::utf8();
      }
    }
    for (const NamedType& named : NamedTypes()) {
      if (!is(named.name)) continue;
      if (!rest_.starts_with('(')) return named.type;
      return Error("UNSUPPORTED_DATATYPE",
                   fmt::format("{0} takes no size. Write just {0}.", named.name));
    }
    // In "order id INT", the type is taken for a name's second word.
    const bool spaced_name = !PeekWord().empty() && !TakeKeyword("NOT") && !TakeKeyword("COMMENT");
    return start.Error(
        AdviceFor(word) == kUseStringForLength ? "UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING"
                                               : "UNSUPPORTED_DATATYPE",
        fmt::format("{} is not a supported type.{}", Quoted(word),
                    spaced_name ? " Put a name with spaces in backticks, as in `order id`."
                                : AdviceFor(word)));
  }

  Result<TypePointer> ReadInterval(const DdlParser& start) {
    const std::string_view first = TakeWord();
    if (TakeKeyword("TO")) {
      if (const auto fields = FindIntervalFields(first, TakeWord())) return Interval(*fields);
    } else if (const auto field = FindIntervalField(first)) {
      return Interval({*field, *field});
    }
    return start.Error("UNSUPPORTED_DATATYPE",
                       "an interval names its units, as in INTERVAL DAY TO SECOND.");
  }

  Result<TypePointer> ReadStruct(int depth) {
    ARROW_ASSIGN_OR_RAISE(const arrow::FieldVector fields, ReadStructFields(depth));
    return arrow::struct_(fields);
  }

  Result<TypePointer> ReadCollection(bool is_map, int depth) {
    TypePointer key;
    if (is_map) {
      ARROW_ASSIGN_OR_RAISE(key, ReadType(depth));
      if (!Take(',')) return Expected("a comma and the type of the map's values");
    }
    ARROW_ASSIGN_OR_RAISE(TypePointer value, ReadType(depth));
    if (!Take('>')) return Expected(">");
    return is_map ? arrow::map(std::move(key), std::move(value)) : arrow::list(std::move(value));
  }

  Result<TypePointer> ReadDecimal(const DdlParser& start) {
    int precision = 10;
    int scale = 0;
    if (Take('(')) {
      ARROW_ASSIGN_OR_RAISE(precision, ReadNumber("the precision"));
      if (Take(',')) {
        ARROW_ASSIGN_OR_RAISE(scale, ReadNumber("the scale"));
      }
      if (!Take(')')) return Expected(")");
    }
    if (precision > kMaxPrecision) {
      return start.Error("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
                         fmt::format("a DECIMAL holds at most {} digits. Lower the precision, or "
                                     "use DOUBLE or STRING.",
                                     kMaxPrecision));
    }
    if (precision == 0 || scale > precision) {
      return start.Error("UNSUPPORTED_DATATYPE",
                         "a DECIMAL's precision counts all its digits, so it is at least 1 and at "
                         "least the scale. For 123.45, write DECIMAL(5,2).");
    }
    return arrow::decimal128(precision, scale);
  }

  // A number too large for an int comes out as the largest.
  Result<int> ReadNumber(std::string_view what) {
    const std::string_view word = PeekWord();
    int number = std::numeric_limits<int>::max();
    const char* const begin = word.data();
    const char* const end = begin + word.size();
    if (word.empty() || std::from_chars(begin, end, number).ptr != end) return Expected(what);
    Advance(word.size());
    return number;
  }

  std::string_view PeekWord() const {
    size_t size = 0;
    while (size < rest_.size() && IsNameByte(rest_[size]) &&
           !rest_.substr(size).starts_with(kPastedSpace)) {
      ++size;
    }
    return rest_.substr(0, size);
  }

  std::string_view TakeWord() {
    const std::string_view word = PeekWord();
    Advance(word.size());
    return word;
  }

  bool TakeKeyword(std::string_view keyword) {
    if (!AsciiEqualsIgnoreCase(PeekWord(), keyword)) return false;
    Advance(keyword.size());
    return true;
  }

  bool Take(char symbol) {
    if (!rest_.starts_with(symbol)) return false;
    Advance(1);
    return true;
  }

  void Advance(size_t size) {
    rest_.remove_prefix(size);
    SkipSpace();
  }

  // Stops at a comment that is not closed, which then matches nothing.
  void SkipSpace() {
    while (!rest_.empty()) {
      size_t size = 0;
      if (rest_[0] == ' ' || (rest_[0] >= '\t' && rest_[0] <= '\r')) {
        size = 1;
      } else if (rest_.starts_with(kPastedSpace)) {
        size = kPastedSpace.size();
      } else if (rest_.starts_with("--")) {
        size = std::min(rest_.find_first_of("\r\n"), rest_.size());
      } else if (rest_.starts_with("/*")) {
        size = BlockCommentSize();
      }
      if (size == 0) return;
      rest_.remove_prefix(size);
    }
  }

  // These comments nest. Returns 0 if this one is not closed.
  size_t BlockCommentSize() const {
    size_t depth = 0;
    for (size_t i = 0; i < rest_.size(); ++i) {
      const std::string_view pair = rest_.substr(i, 2);
      if (pair != "/*" && pair != "*/") continue;
      ++i;
      depth = pair == "/*" ? depth + 1 : depth - 1;
      if (depth == 0) return i + 1;
    }
    return 0;
  }

  Status ExpectEnd(std::string_view what) const {
    return rest_.empty() ? Status::OK() : Expected(what);
  }

  Status Expected(std::string_view what, std::string_view advice = "") const {
    if (rest_.starts_with("/*")) {
      return Error("UNCLOSED_BRACKETED_COMMENT", "this comment is not closed. Close it with */.");
    }
    const std::string_view found = rest_.substr(0, std::max<size_t>(PeekWord().size(), 1));
    return Error("PARSE_SYNTAX_ERROR",
                 fmt::format("expected {}, but found {}.{}", what,
                             found.empty() ? "the end" : Quoted(found), advice));
  }

  Status Error(std::string_view condition, std::string_view cause) const {
    const std::string_view before = text_.substr(0, text_.size() - rest_.size());
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    return UsageError(
        condition,
        fmt::format("At line {}, position {} of the DDL: {}", std::ranges::count(before, '\n') + 1,
                    std::ranges::count_if(line, BeginsCharacter) + 1, cause));
  }

  std::string_view text_;
  std::string_view rest_;  // Never starts with a space or a whole comment.
  std::optional<TypeRules> rules_;
};

}  // namespace

Result<arrow::FieldVector> ParseDdlColumns(std::string_view text) {
  return DdlParser(text).ReadColumns();
}

Result<std::shared_ptr<arrow::DataType>> ParseDdlType(std::string_view text, TypeRules rules) {
  return DdlParser(text, rules).ReadTypeOrColumns();
}

Result<std::shared_ptr<arrow::DataType>> ParseType(std::string_view text) {
  return DdlParser(text).ReadLoneType();
}

}  // namespace ingate
