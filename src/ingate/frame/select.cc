// Takes out of expressions what needs a plan of its own: generators, aggregates, and functions that
// tell where a row is from.
#include <algorithm>
#include <iterator>
#include <random>
#include <utility>

#include <arrow/scalar.h>
#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/frame/aggregate_functions.h"
#include "ingate/frame/operators.h"
#include "ingate/frame/rewrite.h"

namespace ingate::frame {
namespace {

constexpr std::string_view kFileName = "input_file_name";
constexpr std::string_view kRowId = "monotonically_increasing_id";

bool IsCallOf(const Expr& expr, std::string_view name) {
  return expr->kind == Expr::Kind::kCall && expr->name == name && expr->args.empty();
}

bool IsRandom(const Expr& expr) {
  return expr->kind == Expr::Kind::kCall && (expr->name == "rand" || expr->name == "uuid") &&
         expr->args.size() <= 1;
}

// Whether its value follows from the row's number.
bool IsNumbered(const Expr& expr) { return IsCallOf(expr, kRowId) || IsRandom(expr); }

Expr NewSeed() {
  std::random_device device;
  return Expr::Literal(
      std::make_shared<arrow::Int64Scalar>(std::uniform_int_distribution<int64_t>()(device)));
}

// `numbered` is from Number.
Result<Expr> InTermsOfNumbers(const Expr& expr, const Plan& numbered) {
  return RewriteKeepingName(expr, [&](const Expr& part) -> Rewritten {
    if (!IsNumbered(part)) return std::nullopt;
    Expr row = Refer(numbered.output().attributes[0]);
    if (!IsRandom(part)) return row;
    return Expr::Call(part->name + "_at", {row, part->args.empty() ? NewSeed() : part->args[0]});
  });
}

const Expr& Unaliased(const Expr& expr) {
  return expr->kind == Expr::Kind::kAlias ? Unaliased(expr->args[0]) : expr;
}

Result<Expr> FileNameIn(const Output& input) {
  const std::vector<int> columns = MetadataColumns(input);
  if (columns.empty()) return Text("");
  if (columns.size() > 1) {
    return UsageError("MULTI_SOURCES_UNSUPPORTED_FOR_EXPRESSION",
                      "After a join a row has several files. Select input_file_name() before it.");
  }
  // Spark spells the two URIs differently.
  const Expr path = Expr::Call("[]", {Refer(input.attributes[columns[0]]), Text("file_path")});
  return Expr::Call(
      "coalesce",
      {Expr::Call("regexp_replace", {path, Text("^file:/+"), Text("file:///")}), Text("")});
}

// The places of the columns of `df["*"]`, if they stand side by side just once. That tells them
// from those which the other side of a join has from the same frame.
std::optional<std::vector<int>> FindRun(const std::vector<Expr>& columns, const Output& output) {
  const std::vector<int> visible = output.Visible();
  const auto find = [&](auto from) {
    return std::search(
        from, visible.end(), columns.begin(), columns.end(),
        [&](int place, const Expr& column) { return output.attributes[place].id == column->id; });
  };
  const auto first = find(visible.begin());
  if (columns.empty() || first == visible.end() || find(first + 1) != visible.end()) {
    return std::nullopt;
  }
  return std::vector(first, first + std::ssize(columns));
}

// Runs the one generator among the choices, and puts its columns in its place.
Result<PlanPtr> TakeOutGenerator(const PlanPtr& input, std::vector<Choice>* choices,
                                 const Settings& settings) {
  const auto is_generator = [](const Choice& c) {
    return c.expr && IsGenerator(Unaliased(*c.expr));
  };
  const auto found = std::ranges::find_if(*choices, is_generator);
  if (found == choices->end()) return input;
  const Expr& written = *found->expr;
  ARROW_ASSIGN_OR_RAISE(
      const Generated generated,
      Generate(input, Unaliased(written),
               written->kind == Expr::Kind::kAlias ? written->path : Names(), settings));
  for (Choice& choice : *choices) choice.column += generated.columns;
  std::vector<Choice> columns(generated.columns);
  for (int i = 0; i < generated.columns; ++i) columns[i].column = i;
  choices->insert(choices->erase(found), columns.begin(), columns.end());
  return TakeOutGenerator(generated.plan, choices, settings);
}

Result<PlanPtr> TakeOutRowIds(const PlanPtr& input, std::vector<Choice>* choices) {
  const auto has_id = [](const Choice& c) { return c.expr && Holds(*c.expr, IsNumbered); };
  if (std::ranges::none_of(*choices, has_id)) return input;
  PlanPtr numbered = Number(input);
  for (Choice& choice : *choices) {
    ++choice.column;
    if (!has_id(choice)) continue;
    ARROW_ASSIGN_OR_RAISE(choice.expr, InTermsOfNumbers(*choice.expr, *numbered));
  }
  return numbered;
}

// Appends the computed items to the input as hidden columns, to which the items then refer.
PlanPtr ComputeFirst(const PlanPtr& input, std::vector<Item>* items) {
  std::vector<Item> all;
  all.reserve(input->output().kept() + items->size());
  for (size_t i = 0; i < input->output().kept(); ++i) {
    all.push_back(KeepColumn(input->output(), static_cast<int>(i)));
  }
  for (Item& item : *items) {
    if (!item.written) continue;
    const expr::Bound bound{item.bound.type, item.bound.nullable, static_cast<int>(all.size())};
    all.push_back(std::exchange(item, {item.attribute, bound}));
    all.back().attribute.hidden = true;
  }
  return Project(input, std::move(all));
}

}  // namespace

std::vector<std::string> OriginSignatures() {
  return {fmt::format("{}()", kFileName), fmt::format("{}()", kRowId), "rand($seed?)",
          "uuid($seed?)"};
}

Result<PlanPtr> NumberFor(const PlanPtr& input, std::span<Expr> exprs) {
  const auto needs_number = [](const Expr& expr) { return Holds(expr, IsNumbered); };
  if (std::ranges::none_of(exprs, needs_number)) return input;
  PlanPtr numbered = Number(input);
  for (Expr& expr : exprs) {
    ARROW_ASSIGN_OR_RAISE(expr, InTermsOfNumbers(expr, *numbered));
  }
  return numbered;
}

std::vector<int> MetadataColumns(const Output& output) {
  const arrow::Field& metadata = *source::Relation::MetadataField();
  std::vector<int> columns;
  for (size_t i = 0; i < output.kept(); ++i) {
    const expr::Attribute& attribute = output.attributes[i];
    if (attribute.field->type() == metadata.type() && attribute.field->name() == metadata.name()) {
      columns.push_back(static_cast<int>(i));
    }
  }
  return columns;
}

Result<Expr> ResolveOrigin(const Expr& expr, const Output& input) {
  return RewriteKeepingName(expr, [&](const Expr& part) -> Rewritten {
    if (IsGenerator(part)) {
      return UsageError(
          "UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS",
          fmt::format("{} makes rows, so it must stand alone in select or withColumn.",
                      Printable(ToSql(part))));
    }
    if (IsNumbered(part)) {
      return UsageError("INVALID_NON_DETERMINISTIC_EXPRESSIONS",
                        fmt::format("Add {}() as a column first, and use that.", part->name));
    }
    if (!IsCallOf(part, kFileName)) return std::nullopt;
    ARROW_ASSIGN_OR_RAISE(Expr name, FileNameIn(input));
    return name;
  });
}

Result<expr::Bound> BindWidely(const Expr& expr, const Output& input, const Settings& settings,
                               Result<expr::Bound> (*bind)(const Expr&, const expr::Scope&)) {
  const auto named = [&](const std::string& name) -> std::optional<Expr> {
    for (const expr::Attribute& attribute : input.attributes) {
      if (settings.SameName(attribute.field->name(), name)) return Refer(attribute);
    }
    return std::nullopt;
  };
  const auto computed = [&](const Expr& part) -> Rewritten {
    if (!IsAggregate(part)) return std::nullopt;
    const std::string name = ColumnName(AsNamed(part));
    if (std::optional<Expr> found = named(name)) return found;
    return UsageError(
        "UNSUPPORTED_EXPR_FOR_OPERATOR",
        fmt::format("{} is an aggregate. Compute it with agg first.", Printable(name)));
  };
  ARROW_ASSIGN_OR_RAISE(Expr plain, Rewrite(expr, computed));
  ARROW_ASSIGN_OR_RAISE(plain, ResolveOrigin(plain, input));
  Result<expr::Bound> bound = bind(plain, input.Scope(settings));
  if (bound.ok()) return bound;
  if (auto wider = bind(plain, {input.attributes, &settings}); wider.ok()) return wider;
  // It may repeat the key of a grouping, whose own columns are gone.
  const auto grouped = [&](const Expr& part) -> Rewritten {
    return part->kind == Expr::Kind::kCall ? named(ColumnName(part)) : std::nullopt;
  };
  ARROW_ASSIGN_OR_RAISE(plain, Rewrite(plain, grouped));
  Result<expr::Bound> by_key = bind(plain, {input.attributes, &settings});
  return by_key.ok() ? by_key : bound;
}

Result<std::vector<expr::Bound>> BindAll(const std::vector<Expr>& exprs, const Output& input,
                                         const Settings& settings) {
  std::vector<expr::Bound> bounds;
  for (const Expr& each : exprs) {
    ARROW_ASSIGN_OR_RAISE(const Expr resolved, ResolveOrigin(each, input));
    ARROW_ASSIGN_OR_RAISE(bounds.emplace_back(), expr::Bind(resolved, input.Scope(settings)));
  }
  return bounds;
}

Result<std::vector<Expr>> ExpandStars(const std::vector<Expr>& exprs, const expr::Scope& scope) {
  std::vector<Expr> expanded;
  for (const Expr& expr : exprs) {
    if (expr->kind != Expr::Kind::kStar) {
      expanded.push_back(expr);
      continue;
    }
    // `df["*"]` holds that frame's columns.
    ARROW_ASSIGN_OR_RAISE(std::vector<Expr> columns,
                          expr->args.empty() ? expr::ExpandStar(expr, scope) : expr->args);
    std::ranges::move(columns, std::back_inserter(expanded));
  }
  return expanded;
}

Result<PlanPtr> Select(const PlanPtr& input, const std::vector<Choice>& written,
                       const Settings& settings) {
  std::vector<Choice> choices;
  for (const Choice& choice : written) {
    if (!choice.expr || (*choice.expr)->kind != Expr::Kind::kStar) {
      choices.push_back(choice);
    } else if ((*choice.expr)->path.empty() && (*choice.expr)->args.empty()) {
      for (const int column : input->output().Visible()) choices.push_back({.column = column});
    } else if (const auto run = FindRun((*choice.expr)->args, input->output())) {
      for (const int column : *run) choices.push_back({.column = column});
    } else {
      ARROW_ASSIGN_OR_RAISE(const std::vector<Expr> columns,
                            ExpandStars({*choice.expr}, input->output().Scope(settings)));
      for (const Expr& column : columns) choices.push_back({column});
    }
  }
  if (std::ranges::any_of(choices,
                          [](const Choice& c) { return c.expr && Holds(*c.expr, IsAggregate); })) {
    std::vector<Expr> results;
    results.reserve(choices.size());
    for (const Choice& choice : choices) {
      results.push_back(choice.expr.value_or(Refer(input->output().attributes[choice.column])));
    }
    return Aggregate(input, {}, results, settings);
  }
  ARROW_ASSIGN_OR_RAISE(PlanPtr plan, TakeOutGenerator(input, &choices, settings));
  ARROW_ASSIGN_OR_RAISE(plan, TakeOutRowIds(plan, &choices));

  std::vector<Item> items;
  for (const Choice& choice : choices) {
    if (!choice.expr) {
      items.push_back(KeepColumn(plan->output(), choice.column));
      items.back().attribute.hidden = false;
      continue;
    }
    ARROW_ASSIGN_OR_RAISE(const Expr expr, ResolveOrigin(*choice.expr, plan->output()));
    Result<Item> item = BindItem(expr, plan->output().Scope(settings));
    if (!item.ok()) {
      // It may use an alias from earlier in the list.
      plan = ComputeFirst(plan, &items);
      item = BindItem(expr, plan->output().Scope(settings));
    }
    ARROW_ASSIGN_OR_RAISE(items.emplace_back(), std::move(item));
  }
  return Project(plan, std::move(items));
}

}  // namespace ingate::frame
