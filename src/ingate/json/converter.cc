#include "ingate/json/converter.h"

#include <algorithm>
#include <limits>
#include <type_traits>
#include <variant>

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/base64.h>

#include "ingate/json/lexer.h"

namespace ingate::json {
namespace {

// One node's token in every row. It holds copies, which stay in registers across the loop's stores.
class Tokens {
 public:
  Tokens(const TokenTable& table, int32_t node)
      : level_(table.levels[table.places[node].level]),
        slots_(level_.slots.data() + table.places[node].slot),
        width_(level_.width) {}

  size_t size() const { return level_.rows; }
  Token operator[](size_t row) const { return slots_[row * width_].token; }
  Elements ElementsAt(size_t row) const { return slots_[(row * width_) + 1].elements; }

 private:
  const Level& level_;
  const Slot* slots_;
  size_t width_;
};

template <typename Parser>
constexpr bool kReadsStrings =
    std::is_same_v<Parser, DateParser> || std::is_same_v<Parser, TimestampParser>;

bool IsNumber(std::string_view token) { return IsDigit(token.back()) && !IsQuote(token[0]); }

JsonKind KindOf(std::string_view token) {
  if (IsQuote(token[0])) return JsonKind::kString;
  if (token[0] == '{') return JsonKind::kObject;
  if (token[0] == '[') return JsonKind::kArray;
  return token[0] == 't' || token[0] == 'f' ? JsonKind::kBoolean : JsonKind::kNumber;
}

template <typename T>
std::optional<T> NonNumericNumber(std::string_view word) {
  if (word == "NaN") return std::numeric_limits<T>::quiet_NaN();
  if (word == "Infinity" || word == "+Infinity" || word == "+INF") {
    return std::numeric_limits<T>::infinity();
  }
  if (word == "-Infinity" || word == "-INF") return -std::numeric_limits<T>::infinity();
  return std::nullopt;
}

// As in Spark, a whole number is seconds since 1970. Milliseconds land past the year 9999.
Fit ParseEpochSeconds(std::string_view token, int64_t* micros) {
  constexpr int64_t kFirst = -62'135'596'800;
  constexpr int64_t kLast = 253'402'300'799;
  int64_t seconds = 0;
  const Fit fit = IntegerParser<int64_t>().Parse(token, &seconds);
  if (fit != Fit::kFits) return fit;
  if (seconds < kFirst || seconds > kLast) return Fit::kRange;
  *micros = seconds * kMicrosPerSecond;
  return Fit::kFits;
}

}  // namespace

Converter::Converter(const Layout& layout, const TokenTable& tokens)
    : layout_(layout), tokens_(tokens), parsers_(layout.parsers), rejected_(layout.nodes.size()) {
  // A number without quotes has JSON's spelling, whatever the locale.
  for (size_t node = 0; node < parsers_.size(); ++node) {
    const arrow::DataType& type = *layout.nodes[node].field->type();
    if (!arrow::is_temporal(type.id())) parsers_[node] = MakeValueParser(type, {});
  }
}

void Converter::Convert(ParsedBlock* out) {
  out_ = out;
  out->keys_seen.assign(layout_.nodes.size(), false);
  // Children come first, as an array must know whether its elements were good.
  for (auto node = static_cast<int32_t>(layout_.nodes.size()) - 1; node >= 0; --node) {
    rejected_[node].clear();
    std::visit([&](auto& parser) { ConvertNode(parser, node); }, parsers_[node]);
    const Tokens tokens(tokens_, node);
    for (size_t row = 0; row < tokens.size() && !out->keys_seen[node]; ++row) {
      out->keys_seen[node] = tokens[row].size != 0;
    }
  }
  for (const Conflict& conflict : tokens_.conflicts) {
    AddFault(conflict.node, conflict.row, Cause::kTwoValues, tokens_.TextOf(conflict.other));
  }
}

template <typename Parser>
[[gnu::noinline]] void Converter::ConvertNode(Parser& parser, int32_t node) {
  const Tokens tokens(tokens_, node);
  const size_t rows = tokens.size();
  const char* const text = tokens_.text;
  const bool common_path = !layout_.null_words.AnyFits(parsers_[node]);
  auto* values = out_->columns[node].template AddValues<typename Parser::Value>(rows);
  for (size_t row = 0; row < rows; ++row) {
    const Token token = tokens[row];
    const char* first = text + token.begin;
    // The fast paths decline quotes where numbers belong, and backslashes anywhere.
    const bool done = kReadsStrings<Parser>
                          ? token.size > 2 && *first == '"' && common_path &&
                                parser.ParseCommon({first + 1, token.size - 2U}, values + row)
                          : token.size > 0 && common_path &&
                                parser.ParseCommon({first, token.size}, values + row);
    if (!done) [[unlikely]] {
      ConvertUnusual(parser, node, row, values + row);
    }
  }
}

template <typename Parser>
[[gnu::noinline]] void Converter::ConvertUnusual(Parser& parser, int32_t node, size_t row,
                                                 Parser::Value* value) {
  *value = {};
  if (TakeNull(node, row)) return;
  const auto cause = Parse(parser, node, tokens_.TextOf(tokens_.SlotOf(node, row).token), value);
  if (!cause) return;
  // The record is bad either way, but Spark keeps a key's second value where its first fails.
  const auto second =
      std::ranges::lower_bound(tokens_.conflicts, tokens_.SlotOf(node, row).token.begin, {},
                               [](const Conflict& c) { return c.other.begin; });
  if (second != tokens_.conflicts.end() && second->node == node && second->row == row &&
      !Parse(parser, node, tokens_.TextOf(second->other), value)) {
    return;
  }
  *value = {};
  Reject(node, row, *cause);
}

template <typename Parser>
std::optional<Cause> Converter::Parse(Parser& parser, int32_t node, std::string_view token,
                                      Parser::Value* value) {
  using Value = Parser::Value;
  const std::string_view text = TextOf(token, &buffer_);
  const JsonKind kind = KindOf(token);
  const auto outcome = [&](Fit fit) {
    const bool fits = fit == Fit::kFits || (layout_.second_chance &&
                                            (kind == JsonKind::kString || !kReadsStrings<Parser>) &&
                                            layout_.second_chance(node, text, value));
    return fits ? std::nullopt : std::optional(CauseOf(fit));
  };
  bool takes_kind = kind == JsonKind::kNumber;
  if constexpr (std::is_floating_point_v<Value>) {
    const std::optional<Value> word = NonNumericNumber<Value>(text);
    if (word && layout_.syntax.allow.non_numeric_numbers) {
      *value = *word;
      return std::nullopt;
    }
  } else if constexpr (std::is_same_v<Parser, DecimalParser>) {
    // Money often comes in quotes, to keep its digits.
    if (kind == JsonKind::kString)
      return outcome(std::get<DecimalParser>(layout_.parsers[node]).Parse(text, value));
  } else if constexpr (std::is_same_v<Parser, BooleanParser>) {
    takes_kind = kind == JsonKind::kBoolean;
  } else if constexpr (kReadsStrings<Parser>) {
    if constexpr (std::is_same_v<Parser, TimestampParser>) {
      if (IsNumber(token) && parser.zoned()) return outcome(ParseEpochSeconds(token, value));
    }
    takes_kind = kind == JsonKind::kString;
  }
  return takes_kind ? outcome(parser.Parse(text, value)) : Cause::kJsonKind;
}

void Converter::ConvertNode(Verbatim /*parser*/, int32_t node) {
  if (tokens_.places[node].shape != Shape::kScalar) {
    ConvertContainer(node);
  } else if (out_->columns[node].type()->id() == arrow::Type::BINARY) {
    ConvertBinary(node);
  } else if (layout_.unwanted.empty() || !layout_.unwanted[node] ||
             !layout_.nodes[node].field->nullable()) {
    ConvertText(node);
  }
}

// Any value can be a STRING: it keeps the text that the file has for it.
void Converter::ConvertText(int32_t node) {
  const Tokens tokens(tokens_, node);
  const size_t rows = tokens.size();
  const char* const text = tokens_.text;
  const int32_t parent = layout_.nodes[node].parent;
  const bool is_key = parent != SchemaNode::kNoParent &&
                      tokens_.places[parent].shape == Shape::kMap && tokens_.places[node].slot == 0;
  const bool has_null_words = !layout_.null_words.words().empty();
  for (size_t row = 0; layout_.compact_text && !is_key && row < rows; ++row) {
    const char first = text[tokens[row].begin];
    if (tokens[row].size == 0 || IsQuote(first) || first == 'n') continue;
    ConvertToCompactText(node);
    return;
  }
  size_t most = 0;
  for (size_t row = 0; row < rows; ++row) most += tokens[row].size;
  ColumnBuilder& column = out_->columns[node];
  int32_t* ends = column.AddTextEnds(rows);
  char* const base = column.text().Extend(most);
  char* end = base;
  for (size_t row = 0; row < rows; ++row) {
    const Token token = tokens[row];
    const std::string_view raw(text + token.begin, token.size);
    const bool is_string = token.size != 0 && IsQuote(raw[0]);
    if ((is_string && !has_null_words) || is_key ||
        (!TakeNull(node, row) && (is_string || !layout_.strings_only))) [[likely]] {
      end =
          token.escaped
              ? Unescape(raw, end)
              : CopyPadded(is_string ? std::string_view(raw.data() + 1, raw.size() - 2) : raw, end);
    }
    ends[row] = static_cast<int32_t>(end - base);
  }
  column.text().Resize(end - base);
}

void Converter::ConvertToCompactText(int32_t node) {
  const Tokens tokens(tokens_, node);
  Lexer lexer(layout_.syntax);
  std::string compact;
  for (size_t row = 0; row < tokens.size(); ++row) {
    std::string_view token = tokens_.TextOf(tokens[row]);
    if (TakeNull(node, row)) {
      token = "";
    } else if (!IsQuote(token[0])) {
      compact.clear();
      lexer.set_end(token.end());
      lexer.Rewrite(token, /*as_doubles=*/true, &compact);
      token = compact;
    }
    out_->columns[node].AddText(token.empty() ? token : TextOf(token, &buffer_));
  }
}

void Converter::ConvertBinary(int32_t node) {
  const Tokens tokens(tokens_, node);
  ColumnBuilder& column = out_->columns[node];
  for (size_t row = 0; row < tokens.size(); ++row) {
    const std::string_view token = tokens_.TextOf(tokens[row]);
    if (TakeNull(node, row)) {
      column.EndText();
      continue;
    }
    const bool is_string = IsQuote(token[0]);
    const Result<std::string> bytes = arrow::util::base64_decode(TextOf(token, &buffer_));
    if (!is_string || !bytes.ok())
      Reject(node, row, is_string ? Cause::kSpelling : Cause::kJsonKind);
    column.AddText(is_string && bytes.ok() ? std::string_view(*bytes) : "");
  }
}

void Converter::ConvertContainer(int32_t node) {
  const Tokens tokens(tokens_, node);
  const Shape shape = tokens_.places[node].shape;
  const char opening = shape == Shape::kArray ? '[' : '{';
  int32_t* ends = out_->columns[node].AddTextEnds(tokens.size());
  std::span<const uint32_t> bad_elements;
  if (shape != Shape::kStruct) {
    bad_elements = rejected_[layout_.nodes[node].first_child + (shape == Shape::kMap ? 1 : 0)];
  }
  uint32_t end = 0;
  for (size_t row = 0; row < tokens.size(); ++row) {
    const Token token = tokens[row];
    if (token.size == 0 || tokens_.text[token.begin] != opening) [[unlikely]] {
      if (!TakeNull(node, row)) Reject(node, row, Cause::kJsonKind);
    } else if (shape != Shape::kStruct) {
      end = tokens.ElementsAt(row).end;
      if (!bad_elements.empty() && bad_elements[0] < end) [[unlikely]] {
        bad_elements = {std::ranges::lower_bound(bad_elements, end), bad_elements.end()};
        out_->columns[node].MarkNull(row);
        rejected_[node].push_back(row);
      }
    }
    ends[row] = static_cast<int32_t>(end);
  }
}

bool Converter::TakeNull(int32_t node, size_t row) {
  const std::string_view token = tokens_.TextOf(tokens_.SlotOf(node, row).token);
  const bool is_null =
      token.empty() || token[0] == 'n' ||
      (!layout_.null_words.words().empty() && layout_.null_words.Contains(TextOf(token, &buffer_)));
  if (!is_null) return false;
  out_->columns[node].MarkNull(row);
  const SchemaNode& schema_node = layout_.nodes[node];
  if (schema_node.field->nullable()) return true;
  // The fields of a struct that is itself missing are not.
  const int32_t parent = schema_node.parent;
  if (parent != SchemaNode::kNoParent && tokens_.places[parent].shape == Shape::kStruct &&
      !tokens_.TextOf(tokens_.SlotOf(parent, row).token).starts_with('{')) {
    return true;
  }
  AddFault(node, row, token.empty() ? Cause::kAbsent : Cause::kExplicitNull, "");
  return true;
}

void Converter::Reject(int32_t node, size_t row, Cause cause) {
  out_->columns[node].MarkNull(row);
  rejected_[node].push_back(row);
  AddFault(node, row, cause, tokens_.TextOf(tokens_.SlotOf(node, row).token));
}

void Converter::AddFault(int32_t node, size_t row, Cause cause, std::string_view token) {
  const size_t record = tokens_.RecordOf(node, row);
  Fault fault{.record = out_->rows[record],
              .row = static_cast<uint32_t>(record),
              .column = node,
              .cause = cause,
              .found = token.empty() ? 0 : static_cast<int64_t>(KindOf(token))};
  const bool nested = layout_.nodes[node].parent != SchemaNode::kNoParent;
  const std::string path = nested ? tokens_.PathOf(node, row) : "";
  out_->AddFault(fault, token.empty() ? token : TextOf(token, &buffer_), path);
}

}  // namespace ingate::json
