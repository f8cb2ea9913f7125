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
#include "ingate/schema/interval.h"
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

// (a, b + 1) is a struct with the fields a and col2.
Expr RowOf(const std::vector<Expr>& values) {
  std::vector<Expr> args;
  for (const Expr& value : values) {
    const bool named = value->kind == Expr::Kind::kName || value->kind == Expr::Kind::kAlias;
    args.push_back(
        StringLiteral(named ? value->path.back() : fmt::format("col{}", (args.size() / 2) + 1)));
    args.push_back(value);
  }
  return Expr::Call("named_struct", std::move(args));
}

class Parser : public TokenReader {
 public:
  using TokenReader::TokenReader;

  Result<Expr> ReadWhole() {
    ARROW_ASSIGN_OR_RAISE(Expr whole, ReadNamed(true));
    if (Peek().kind != Kind::kEnd) return Expected("an operator or the end");
    if (whole->name == kStump) return TooDeep();
    return whole;
  }

 private:
  Status RefuseQuery() const {
    const bool operand_follows = Peek(1).kind != Kind::kSymbol || Sees("*", 1) || Sees("(", 1);
    if (!(Sees("select") || Sees("with")) || !operand_follows) return Status::OK();
    return Unsupported("Subqueries", "Use a join, or hand the frame to DuckDB, which reads it.");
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
        if (value.ok() && SeesPredicate()) return Expected("AND or OR");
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
      while (count < 4 && Sees(text, count) &&
             Peek(count).source.begin() == Peek().source.begin() + count)
        ++count;
      text = {Peek().source.begin(), count};
    }
    const auto* found = std::ranges::find(kOperators, text, &Operator::text);
    if (found == kOperators.end() || found->level < level) return nullptr;
    Skip(count);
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
    const std::string word = Next().value;
    if (word.ends_with("like") && word != "rlike") return ReadLike(word, value, negated);
    std::vector<Expr> args = {value};
    if (word == "in") {
      ARROW_RETURN_NOT_OK(Need("("));
      if (Sees(")")) return Error("INVALID_SQL_SYNTAX.EMPTY_IN_PREDICATE", "IN needs a value.");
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
      const bool truth = Next().value == "true";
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
      Skip(2);
      ARROW_RETURN_NOT_OK(ReadList(&args));
      for (Expr& pattern : args) pattern = Negated(Expr::Call(name, {value, pattern}), negated);
      return args.size() == 1 ? args[0] : Expr::Call(all ? "and" : "or", std::move(args));
    }
    args.push_back(value);
    ARROW_RETURN_NOT_OK(ReadInto(&args, kComparison));
    if (Take("escape")) {
      if (Peek().kind != Kind::kText) return Expected("a character in quotes");
      args.push_back(StringLiteral(Next().value));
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
    if (!SeesLiteral(*this) && (Sees("-") || Sees("+") || Sees("~"))) {
      const char sign = Next().value[0];
      ARROW_RETURN_NOT_OK(ReadInto(&args, kSign));
      return Expr::Call(sign == '+' ? "positive" : std::string(1, sign), std::move(args));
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
    Skip();
    ARROW_ASSIGN_OR_RAISE(std::string field, ReadName());
    if (value->kind != Expr::Kind::kName) return Expr::Call("[]", {value, StringLiteral(field)});
    Expr::Node longer = *value;
    longer.path.push_back(std::move(field));
    return Expr(std::move(longer));
  }

  // The cast keeps the type's text, as what TIMESTAMP means depends on the settings.
  Result<Expr> ReadCastTo(std::string name, const Expr& value) {
    const Token& first = Peek();
    if (Peek().kind != Kind::kWord) return Expected("a type");
    if (Next().value == "interval") {
      while (Sees("to") || (SeesName() && FindIntervalField(Peek().value))) Skip();
    } else if (Take("(") || Take("<")) {
      for (int64_t open = 1; open > 0 && Peek().kind != Kind::kEnd; Skip()) {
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
    if (SeesLiteral(*this)) return ReadLiteral(this);
    if (Take("(")) {
      std::vector<Expr> parts;
      ARROW_RETURN_NOT_OK(ReadList(&parts));
      return parts.size() == 1 ? parts[0] : RowOf(parts);
    }
    if (Sees("case") && Peek(1).kind != Kind::kEnd && !Sees(",", 1) && !Sees(")", 1))
      return ReadCase();
    return SeesName() && Sees("(", 1) ? ReadCall() : ReadPath();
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
    Skip();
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

  Result<Expr> ReadCall() {
    std::string name = AsciiLower(Peek().value);
    Skip(2);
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
    if (name == "extract" && SeesName() && Sees("from", 1)) {
      args.push_back(StringLiteral(std::string(Peek().source)));
      Skip(2);
    }
    if (!args.empty() || !Take(")")) ARROW_RETURN_NOT_OK(ReadArguments(&name, &args));
    if ((Sees("ignore") || Sees("respect")) && Sees("nulls", 1)) {
      if (Sees("ignore")) args.push_back(BooleanLiteral(true));
      Skip(2);
    }
    if (Sees("over") && Peek(1).kind != Kind::kEnd) {
      return Unsupported("Window functions", "Hand the frame to DuckDB or Polars, which read it.");
    }
    if (Sees("filter") && Sees("(", 1)) {
      return Unsupported("FILTER clauses", "Write CASE WHEN ... END inside the aggregate.");
    }
    if (name == "count" && args.size() == 1 && !distinct && args[0]->kind == Expr::Kind::kStar &&
        args[0]->path.empty()) {
      args[0] = IntegerLiteral(1);
    }
    return Expr::Call(name, std::move(args), distinct);
  }

  // A few functions may have words in place of their commas.
  Status ReadArguments(std::string* name, std::vector<Expr>* args) {
    if (!IsAmong(*name, {"substring", "substr", "position", "overlay"})) return ReadList(args);
    while (true) {
      ARROW_RETURN_NOT_OK(ReadInto(args, kComparison));
      if (*name == "position" && Take("in")) {
        *name = "locate";
      } else if (!Take(",") && !Take("placing") && !Take("from") && !Take("for")) {
        return Need(")");
      }
    }
  }

  // Gives the text first and then the characters, as PySpark has them.
  Result<Expr> ReadTrim(std::string name) {
    const bool sided =
        name == "trim" && !Sees(")", 1) && (Sees("both") || Sees("leading") || Sees("trailing"));
    if (sided && !Take("both")) name = Next().value == "leading" ? "ltrim" : "rtrim";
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

  int depth_ = 0;
};

}  // namespace
}  // namespace expr

Result<Expr> Expr::Sql(std::string_view text) {
  ARROW_ASSIGN_OR_RAISE(std::vector<expr::Token> tokens, expr::Tokenize(text));
  return expr::Parser(text, std::move(tokens)).ReadWhole();
}

}  // namespace ingate
