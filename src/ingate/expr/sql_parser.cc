// Expr::Sql: Spark's expression grammar, read by precedence climbing.

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/expr.h"
#include "ingate/expr/sql_lexer.h"
#include "ingate/expr/sql_literals.h"
#include "ingate/expr/syntax.h"
#include "ingate/schema/schema.h"
#include "ingate/schema/spark_types.h"

namespace ingate {
namespace expr {
namespace {

using Kind = Token::Kind;

enum Level : uint8_t {
  kOr,
  kAnd,
  kNot,
  kPredicate,
  kComparison,
  kBitOr,
  kBitXor,
  kBitAnd,
  kShift,
  kSum,
  kProduct,
  kSign,
};

struct Operator {
  std::string_view text;
  Level level;
  /// The call's name, if it is another.
  std::string_view name;
};

constexpr auto kOperators = std::to_array<Operator>({
    {"or", kOr},
    {"and", kAnd},
    {"=", kComparison},
    {"==", kComparison, "="},
    {"!=", kComparison},
    {"<>", kComparison, "!="},
    {"<=>", kComparison},
    {"<", kComparison},
    {"<=", kComparison},
    {"!>", kComparison, "<="},
    {">", kComparison},
    {">=", kComparison},
    {"!<", kComparison, ">="},
    {"|", kBitOr},
    {"^", kBitXor},
    {"&", kBitAnd},
    {"<<", kShift},
    {">>", kShift},
    {">>>", kShift},
    {"+", kSum},
    {"-", kSum},
    {"||", kSum},
    {"*", kProduct},
    {"/", kProduct},
    {"%", kProduct},
    {"div", kProduct},
});

bool IsAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

Expr Negated(Expr condition, bool negated = true) {
  return negated ? Expr::Call("not", {std::move(condition)}) : condition;
}

class Parser {
 public:
  Parser(std::string_view sql, std::vector<Token> tokens) : sql_(sql), tokens_(std::move(tokens)) {}

  Result<Expr> ReadWhole() {
    ARROW_ASSIGN_OR_RAISE(Expr whole, ReadNamed(true));
    if (Peek().kind != Kind::kEnd) return Expected("an operator or the end");
    if (whole->name == kStump) return TooDeep();
    return whole;
  }

 private:
  const Token& Peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }

  bool Sees(std::string_view text, size_t ahead = 0) const {
    const Token& token = Peek(ahead);
    return (token.kind == Kind::kWord || token.kind == Kind::kSymbol) && token.value == text;
  }

  bool SeesName(size_t ahead = 0) const {
    return Peek(ahead).kind == Kind::kWord || Peek(ahead).kind == Kind::kQuotedName;
  }

  bool Take(std::string_view text) {
    if (!Sees(text)) return false;
    ++next_;
    return true;
  }

  Status Need(std::string_view text) { return Take(text) ? Status::OK() : Expected(Quoted(text)); }

  Status Expected(std::string_view what) const {
    if (Sees("->")) return Unsupported("Lambdas", "Use explode, then group the rows again.");
    return ErrorAt(sql_, Peek().source, "PARSE_SYNTAX_ERROR", fmt::format("Expected {}.", what));
  }

  Status Unsupported(std::string_view what, std::string_view advice) const {
    return ErrorAt(sql_, Peek().source, "UNSUPPORTED_FEATURE",
                   fmt::format("{} are not supported. {}", what, advice));
  }

  Status RefuseQuery() const {
    const bool operand_follows = Peek(1).kind != Kind::kSymbol || Sees("*", 1) || Sees("(", 1);
    if (!(Sees("select") || Sees("with")) || !operand_follows) return Status::OK();
    return Unsupported("Subqueries", "Use a join, or hand the frame to DuckDB, which reads it.");
  }

  // Gives an error of a literal the place where that began.
  Result<Expr> Placed(Result<Expr> literal, size_t first) const {
    if (literal.ok()) return literal;
    const std::string_view message = literal.status().message();
    const size_t end = message.find("] ");
    return ErrorAt(sql_, SourceFrom(first), message.substr(1, end - 1), message.substr(end + 2));
  }

  std::string_view SourceFrom(size_t first) const {
    return {tokens_[first].source.begin(), tokens_[next_ - 1].source.end()};
  }

  Result<std::string> ReadName() {
    if (!SeesName()) return Expected("a name");
    const Token& token = tokens_[next_++];
    return token.kind == Kind::kWord ? std::string(token.source) : token.value;
  }

  Result<Expr> ReadNamed(bool without_as) {
    ARROW_ASSIGN_OR_RAISE(Expr value, Read());
    if (!Take("as") && !(without_as && SeesName())) return value;
    Expr::Node alias{.kind = Expr::Kind::kAlias, .args = {std::move(value)}};
    const bool several = Take("(");
    do {
      ARROW_ASSIGN_OR_RAISE(alias.path.emplace_back(), ReadName());
    } while (several && Take(","));
    if (several) ARROW_RETURN_NOT_OK(Need(")"));
    return Expr(std::move(alias));
  }

  // Reads an expression whose operators bind at least as tightly as `level`.
  Result<Expr> Read(Level level = kOr) {
    if (depth_ > kMaxNesting) return TooDeep();
    ++depth_;
    Result<Expr> value = ReadOperand(level);
    while (value.ok()) {
      if (const Operator* infix = TakeOperator(level)) {
        ARROW_ASSIGN_OR_RAISE(Expr right, Read(static_cast<Level>(infix->level + 1)));
        value = Expr::Call(std::string(infix->name.empty() ? infix->text : infix->name),
                           {*std::move(value), std::move(right)});
      } else if (level <= kPredicate && SeesPredicate()) {
        value = ReadPredicate(*value);
      } else {
        break;
      }
    }
    --depth_;
    return value;
  }

  const Operator* TakeOperator(Level level) {
    if (!Sees(Peek().value)) return nullptr;
    std::string_view text = Peek().value;
    size_t count = 1;
    if (text == "<" || text == ">") {
      while (Sees(text, count) && Peek(count).source.begin() == Peek().source.begin() + count)
        ++count;
      text = {Peek().source.data(), count};
    }
    const auto* found = std::ranges::find(kOperators, text, &Operator::text);
    if (found == kOperators.end() || found->level < level) return nullptr;
    next_ += count;
    return found;
  }

  bool SeesPredicate() const {
    const Token& word = Peek(Sees("not") || Sees("!") ? 1 : 0);
    return Sees("is") ||
           (word.kind == Kind::kWord &&
            IsAmong(word.value, {"between", "in", "like", "ilike", "rlike", "regexp"}));
  }

  Result<Expr> ReadPredicate(const Expr& value) {
    if (Take("is")) return ReadIs(value);
    const bool negated = Take("not") || Take("!");
    const std::string word = tokens_[next_++].value;
    if (word.ends_with("like") && word != "rlike") return ReadLike(word, value, negated);
    std::vector<Expr> args = {value};
    if (word == "in") {
      ARROW_RETURN_NOT_OK(Need("("));
      ARROW_RETURN_NOT_OK(ReadList(&args));
    } else {
      ARROW_RETURN_NOT_OK(ReadInto(&args, kComparison));
      if (word == "between") ARROW_RETURN_NOT_OK(Need("and"));
      if (word == "between") ARROW_RETURN_NOT_OK(ReadInto(&args, kComparison));
    }
    return Negated(Expr::Call(word == "regexp" ? "rlike" : word, std::move(args)), negated);
  }

  Result<Expr> ReadIs(const Expr& value) {
    const bool negated = Take("not");
    if (Take("null") || Take("unknown"))
      return Expr::Call(negated ? "isnotnull" : "isnull", {value});
    if (Sees("true") || Sees("false")) {
      const bool truth = tokens_[next_++].value == "true";
      return Negated(Expr::Call("<=>", {value, BooleanLiteral(truth)}), negated);
    }
    if (!Take("distinct")) return Expected("NULL, TRUE, FALSE or DISTINCT FROM");
    ARROW_RETURN_NOT_OK(Need("from"));
    ARROW_ASSIGN_OR_RAISE(const Expr other, Read(kComparison));
    return Negated(Expr::Call("<=>", {value, other}), !negated);
  }

  Result<Expr> ReadLike(const std::string& name, const Expr& value, bool negated) {
    std::vector<Expr> args;
    if (const bool all = Sees("all"); (all || Sees("any") || Sees("some")) && Sees("(", 1)) {
      next_ += 2;
      ARROW_RETURN_NOT_OK(ReadList(&args));
      for (Expr& pattern : args) pattern = Negated(Expr::Call(name, {value, pattern}), negated);
      return args.size() == 1 ? args[0] : Expr::Call(all ? "and" : "or", std::move(args));
    }
    args.push_back(value);
    ARROW_RETURN_NOT_OK(ReadInto(&args, kComparison));
    if (Take("escape")) {
      if (Peek().kind != Kind::kString) return Expected("a character in quotes");
      args.push_back(StringLiteral(tokens_[next_++].value));
    }
    return Negated(Expr::Call(name, std::move(args)), negated);
  }

  Status ReadInto(std::vector<Expr>* args, Level level = kOr) {
    ARROW_ASSIGN_OR_RAISE(Expr value, Read(level));
    args->push_back(std::move(value));
    return Status::OK();
  }

  // Reads what follows an opening parenthesis.
  Status ReadList(std::vector<Expr>* args) {
    ARROW_RETURN_NOT_OK(RefuseQuery());
    do {
      ARROW_ASSIGN_OR_RAISE(Expr value, ReadNamed(false));
      args->push_back(std::move(value));
    } while (Take(","));
    return Need(")");
  }

  Result<Expr> ReadOperand(Level level) {
    std::vector<Expr> args;
    if (level <= kNot && (Take("not") || Take("!"))) {
      ARROW_RETURN_NOT_OK(ReadInto(&args, kNot));
      return Negated(args[0]);
    }
    const bool is_number = Sees("-") && Peek(1).kind == Kind::kNumber;
    if (!is_number && (Sees("-") || Sees("+") || Sees("~"))) {
      const char sign = tokens_[next_++].value[0];
      ARROW_RETURN_NOT_OK(ReadInto(&args, kSign));
      return Expr::Call(sign == '-' ? "negative" : sign == '+' ? "positive" : "~", std::move(args));
    }
    Result<Expr> value = ReadPrimary();
    while (value.ok() && (Sees("[") || Sees(".") || Sees("::"))) value = ReadSuffix(*value);
    return value;
  }

  Result<Expr> ReadSuffix(const Expr& value) {
    if (Take("::")) return ReadCastTo("cast", value);
    if (Take("[")) {
      ARROW_ASSIGN_OR_RAISE(const Expr key, Read(kComparison));
      ARROW_RETURN_NOT_OK(Need("]"));
      return Expr::Call("[]", {value, key});
    }
    ++next_;
    ARROW_ASSIGN_OR_RAISE(std::string field, ReadName());
    return Expr::Call("[]", {value, StringLiteral(std::move(field))});
  }

  // The cast keeps the type's text, as what TIMESTAMP means depends on the settings.
  Result<Expr> ReadCastTo(std::string name, const Expr& value) {
    const size_t first = next_;
    if (Peek().kind != Kind::kWord) return Expected("a type");
    if (tokens_[next_++].value == "interval") {
      while (Sees("to") || (SeesName() && FindIntervalField(Peek().value))) ++next_;
    } else if (Sees("(") || Sees("<")) {
      for (int64_t open = 0; (open > 0 || next_ == first + 1) && Peek().kind != Kind::kEnd;
           ++next_) {
        open += Sees("(") || Sees("<") ? 1 : Sees(")") || Sees(">") ? -1 : 0;
      }
    } else {
      Take("<>");
    }
    const std::string text(SourceFrom(first));
    ARROW_ASSIGN_OR_RAISE(auto type, ParseAnyType(text, {.sized_text = true}));
    return Expr({.kind = Expr::Kind::kCast,
                 .name = std::move(name),
                 .path = {text},
                 .args = {value},
                 .type = std::move(type)});
  }

  Result<Expr> ReadPrimary() {
    const size_t first = next_;
    if (Take("-") || Peek().kind == Kind::kNumber) {
      const std::string sign = next_ > first ? "-" : "";
      const std::string& digits = tokens_[next_++].value;
      return Placed(NumberLiteral(sign + digits), first);
    }
    if (Peek().kind == Kind::kString) return StringLiteral(ReadStrings());
    if (Take("(")) {
      std::vector<Expr> parts;
      ARROW_RETURN_NOT_OK(ReadList(&parts));
      return parts.size() == 1 ? parts[0] : Expr::Call("struct", std::move(parts));
    }
    if (Peek().kind == Kind::kWord) {
      if (Take("null")) return NullLiteral();
      if (Take("true") || Take("false")) return BooleanLiteral(tokens_[first].value == "true");
      if (Sees("case") && Peek(1).kind != Kind::kEnd && !Sees(",", 1) && !Sees(")", 1)) {
        return ReadCase();
      }
      if (Sees("interval") && SeesAmount(1)) return ReadInterval();
      if (Peek(1).kind == Kind::kString && IsLiteralPrefix(Peek().value)) {
        ++next_;
        const std::string text = ReadStrings();
        return Placed(TypedLiteral(tokens_[first].value, text), first);
      }
    }
    return SeesName() && Sees("(", 1) ? ReadCall() : ReadPath();
  }

  std::string ReadStrings() {
    std::string text;
    while (Peek().kind == Kind::kString) text += tokens_[next_++].value;
    return text;
  }

  Result<Expr> ReadPath() {
    if (!SeesName() && !Sees("*")) return Expected("an expression");
    Expr::Node node{.kind = Expr::Kind::kName};
    while (!Take("*")) {
      ARROW_ASSIGN_OR_RAISE(node.path.emplace_back(), ReadName());
      if (!Take(".")) return Expr(std::move(node));
    }
    if (Sees("except")) return Unsupported("Lists after * EXCEPT", "Use drop.");
    node.kind = Expr::Kind::kStar;
    return Expr(std::move(node));
  }

  Result<Expr> ReadCase() {
    ++next_;
    std::vector<Expr> subject;
    if (!Sees("when")) ARROW_RETURN_NOT_OK(ReadInto(&subject));
    if (!Sees("when")) return Expected("WHEN");
    std::vector<Expr> args;
    while (Take("when")) {
      ARROW_RETURN_NOT_OK(ReadInto(&args));
      if (!subject.empty()) args.back() = Expr::Call("=", {subject[0], args.back()});
      ARROW_RETURN_NOT_OK(Need("then"));
      ARROW_RETURN_NOT_OK(ReadInto(&args));
    }
    if (Take("else")) ARROW_RETURN_NOT_OK(ReadInto(&args));
    ARROW_RETURN_NOT_OK(Need("end"));
    return Expr::Call("when", std::move(args));
  }

  // A number needs its unit, so that `interval + 1` can be about a column.
  bool SeesAmount(size_t ahead) const {
    if (Sees("-", ahead) || Sees("+", ahead)) ++ahead;
    return Peek(ahead).kind == Kind::kString ||
           (Peek(ahead).kind == Kind::kNumber && SeesUnit(ahead + 1));
  }

  bool SeesUnit(size_t ahead) const {
    return Peek(ahead).kind == Kind::kWord && IsIntervalUnit(Peek(ahead).value);
  }

  Result<Expr> ReadInterval() {
    const size_t first = next_++;
    if (Peek().kind == Kind::kString && !SeesUnit(1)) {
      const std::string text = ReadStrings();
      return Placed(IntervalLiteral(text), first);
    }
    std::string amounts;
    do {
      const bool minus = !Take("+") && Take("-");
      std::string amount = tokens_[next_++].value;
      if (minus) amount = amount.starts_with('-') ? amount.substr(1) : '-' + amount;
      if (!SeesUnit(0)) return Expected("a unit such as DAY");
      const std::string& unit = tokens_[next_++].value;
      if (amounts.empty() && Take("to")) {
        const auto fields = FindIntervalFields(unit, Peek().value);
        if (!fields) return Expected("a smaller unit, as in DAY TO SECOND or YEAR TO MONTH");
        ++next_;
        return Placed(IntervalLiteral(amount, *fields), first);
      }
      amounts += fmt::format("{}{} {}", amounts.empty() ? "" : " ", amount, unit);
    } while (SeesAmount(0) && SeesUnit(Sees("-") || Sees("+") ? 2 : 1));
    return Placed(IntervalLiteral(amounts), first);
  }

  Result<Expr> ReadCall() {
    const std::string name = AsciiLower(Peek().value);
    next_ += 2;
    ARROW_RETURN_NOT_OK(RefuseQuery());
    std::vector<Expr> args;
    if (name == "cast" || name == "try_cast") {
      ARROW_RETURN_NOT_OK(ReadInto(&args));
      ARROW_RETURN_NOT_OK(Need("as"));
      ARROW_ASSIGN_OR_RAISE(Expr cast, ReadCastTo(name, args[0]));
      ARROW_RETURN_NOT_OK(Need(")"));
      return cast;
    }
    if (IsAmong(name, {"trim", "ltrim", "rtrim"})) return ReadTrim(name);
    const bool distinct = Take("distinct");
    if (SeesName() && Sees(name == "extract" ? "from" : ",", 1) && TakesUnit(name)) {
      args.push_back(StringLiteral(std::string(Peek().source)));
      next_ += 2;
    }
    if (!args.empty() || !Take(")")) ARROW_RETURN_NOT_OK(ReadArguments(name, &args));
    if ((Sees("ignore") || Sees("respect")) && Sees("nulls", 1)) {
      if (Sees("ignore")) args.push_back(BooleanLiteral(true));
      next_ += 2;
    }
    if (Sees("over") && Peek(1).kind != Kind::kEnd) {
      return Unsupported("Window functions", "Hand the frame to DuckDB or Polars, which read it.");
    }
    if (Sees("filter") && Sees("(", 1)) {
      return Unsupported("FILTER clauses", "Write CASE WHEN ... END inside the aggregate.");
    }
    if (name == "count" && args.size() == 1 && !distinct && args[0]->kind == Expr::Kind::kStar &&
        args[0]->path.empty()) {
      ARROW_ASSIGN_OR_RAISE(args[0], NumberLiteral("1"));
    }
    if (args.size() == 1 &&
        IsAmong(name, {"boolean", "tinyint", "smallint", "int", "bigint", "float", "double",
                       "decimal", "date", "timestamp", "binary", "string"})) {
      ARROW_ASSIGN_OR_RAISE(auto type, ParseAnyType(name));
      return args[0].Cast(std::move(type));
    }
    return Expr::Call(name, std::move(args), distinct);
  }

  // Whether the call's first word is a unit, as in EXTRACT(YEAR FROM day), and not a column.
  bool TakesUnit(std::string_view name) const {
    if (IsAmong(name, {"extract", "timestampadd", "timestampdiff", "timediff"})) return true;
    if (!IsAmong(name, {"dateadd", "date_add", "datediff", "date_diff"})) return false;
    int64_t open = 0;  // These do so only with three arguments.
    for (size_t ahead = 2; open >= 0 && Peek(ahead).kind != Kind::kEnd; ++ahead) {
      if (open == 0 && Sees(",", ahead)) return true;
      open += Sees("(", ahead) ? 1 : Sees(")", ahead) ? -1 : 0;
    }
    return false;
  }

  // A few functions may have words in place of their commas.
  Status ReadArguments(std::string_view name, std::vector<Expr>* args) {
    if (!IsAmong(name, {"substring", "substr", "position", "overlay"})) return ReadList(args);
    do {
      ARROW_RETURN_NOT_OK(ReadInto(args, kComparison));
    } while (Take(",") ||
             (name == "position" ? Take("in") : Take("placing") || Take("from") || Take("for")));
    return Need(")");
  }

  // Gives the text first and then the characters, as PySpark has them.
  Result<Expr> ReadTrim(std::string name) {
    const bool sided =
        name == "trim" && !Sees(")", 1) && (Sees("both") || Sees("leading") || Sees("trailing"));
    if (sided && !Take("both")) name = tokens_[next_++].value == "leading" ? "ltrim" : "rtrim";
    std::vector<Expr> args;
    if (!Sees("from")) ARROW_RETURN_NOT_OK(ReadInto(&args));
    if (Take("from") || (!sided && Take(","))) {
      ARROW_RETURN_NOT_OK(ReadInto(&args));
    } else if (sided) {
      return Expected("FROM");
    }
    ARROW_RETURN_NOT_OK(Need(")"));
    std::ranges::reverse(args);
    return Expr::Call(std::move(name), std::move(args));
  }

  std::string_view sql_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace
}  // namespace expr

Result<Expr> Expr::Sql(std::string_view text) {
  ARROW_ASSIGN_OR_RAISE(std::vector<expr::Token> tokens, expr::Tokenize(text));
  return expr::Parser(text, std::move(tokens)).ReadWhole();
}

}  // namespace ingate
