// Finds the keys of a join in its condition or among its columns.
#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/evaluate.h"
#include "ingate/expr/registry.h"
#include "ingate/frame/join_plan.h"
#include "ingate/frame/operators.h"
#include "ingate/frame/rewrite.h"

namespace ingate::frame {
namespace {

Result<JoinType> ParseJoinType(std::string_view how) {
  static const std::map<std::string, JoinType> kTypes = {
      {"inner", JoinType::kInner},           {"cross", JoinType::kInner},
      {"outer", JoinType::kFullOuter},       {"full", JoinType::kFullOuter},
      {"fullouter", JoinType::kFullOuter},   {"left", JoinType::kLeftOuter},
      {"leftouter", JoinType::kLeftOuter},   {"right", JoinType::kRightOuter},
      {"rightouter", JoinType::kRightOuter}, {"semi", JoinType::kLeftSemi},
      {"leftsemi", JoinType::kLeftSemi},     {"anti", JoinType::kLeftAnti},
      {"leftanti", JoinType::kLeftAnti}};
  std::string word = AsciiLower(how);
  std::erase(word, '_');
  const auto found = kTypes.find(word);
  if (found != kTypes.end()) return found->second;
  return UsageError(
      "UNSUPPORTED_JOIN_TYPE",
      fmt::format("{} is not one of inner, cross, left, right, full, semi and anti.", Quoted(how)));
}

bool IsEquality(std::string_view function) { return function == "=" || function == "<=>"; }

bool ReadsColumns(const expr::Bound& bound) {
  return bound.column || std::ranges::any_of(bound.args, ReadsColumns);
}

// `part` is over the paired columns, of which the left side has the first `width`.
std::optional<expr::Bound> OnSide(const expr::Bound& part, int width, bool left) {
  return Remap(part, [&](int column) -> std::optional<int> {
    if ((column < width) != left) return std::nullopt;
    return left ? column : column - width;
  });
}

void AddConjunct(const expr::Bound& part, int width, JoinCondition* condition) {
  if (IsEquality(part.function) && part.args.size() == 2 &&
      part.args[0].type->Equals(part.args[1].type) &&
      std::ranges::all_of(part.args, ReadsColumns)) {
    for (const size_t first : {0, 1}) {
      auto left = OnSide(part.args[first], width, /*left=*/true);
      auto right = OnSide(part.args[1 - first], width, /*left=*/false);
      if (!left || !right) continue;
      condition->left_keys.push_back(std::move(*left));
      condition->right_keys.push_back(std::move(*right));
      condition->null_safe.push_back(part.function == "<=>");
      return;
    }
  }
  condition->others.push_back(part);
}

// A key that can fail is computed only in the rows that pass the conditions on its side alone.
Status GuardKeys(const Expr& on, int width, const Settings& settings, JoinCondition* condition) {
  for (const bool left : {true, false}) {
    for (expr::Bound& key : left ? condition->left_keys : condition->right_keys) {
      if (!expr::CanFail(key)) continue;
      for (const expr::Bound& other : condition->others | std::views::reverse) {
        std::optional<expr::Bound> guard = OnSide(other, width, left);
        if (!guard) continue;
        ARROW_ASSIGN_OR_RAISE(key, expr::BindFunction(on, "when", {*guard, key}, settings));
      }
    }
  }
  return Status::OK();
}

// When a frame is joined to one made from it, `a.id == b.id` names one attribute twice. As in
// Spark, that means the left side's column and the right side's. The right's gets a stand-in here.
class SelfJoin {
 public:
  explicit SelfJoin(const Output& paired) : attributes_(paired.attributes), width_(paired.size()) {}

  Result<expr::Bound> Bind(const Expr& on, const Settings& settings) {
    ARROW_ASSIGN_OR_RAISE(const Expr apart,
                          Rewrite(on, [&](const Expr& part) { return TellApart(part); }));
    ARROW_ASSIGN_OR_RAISE(expr::Bound bound, expr::BindCondition(apart, {attributes_, &settings}));
    return *Remap(std::move(bound), [&](int column) {
      return std::cmp_less(column, width_) ? column : stands_for_[column - width_];
    });
  }

 private:
  Rewritten TellApart(const Expr& part) {
    const std::vector<Expr>& args = part->args;
    const auto is_attribute = [](const Expr& arg) { return arg->kind == Expr::Kind::kAttribute; };
    if (part->kind != Expr::Kind::kCall || !IsEquality(part->name) || args.size() != 2 ||
        !std::ranges::all_of(args, is_attribute) || args[0]->id != args[1]->id) {
      return std::nullopt;
    }
    std::vector<int> places;
    for (size_t i = 0; i < width_; ++i) {
      if (attributes_[i].id == args[0]->id) places.push_back(static_cast<int>(i));
    }
    if (places.size() != 2) return std::nullopt;
    return part.WithArgs({StandIn(places[0]), StandIn(places[1])});
  }

  Expr StandIn(int column) {
    attributes_.push_back(NewAttribute(attributes_[column].field, true));
    stands_for_.push_back(column);
    return Refer(attributes_.back());
  }

  std::vector<expr::Attribute> attributes_;
  size_t width_;
  std::vector<int> stands_for_;
};

Result<int> FindKey(const Output& side, const char* which, const std::string& name,
                    const Settings& settings) {
  const std::vector<int> found = FindColumns(side, name, settings);
  if (found.size() == 1) return found[0];
  return UsageError(found.empty() ? "UNRESOLVED_USING_COLUMN_FOR_JOIN" : "AMBIGUOUS_REFERENCE",
                    fmt::format("The {} side of the join has {} {}. Its columns are {}.", which,
                                found.empty() ? "no column" : "more than one", Quoted(name),
                                Printable(Listed(side.VisibleSchema()->field_names()))));
}

// `function` of two columns, which may share a name and an id.
Result<Item> Combine(const char* function, const Output& paired, int left, int right,
                     const Settings& settings) {
  const std::vector both = {NewAttribute(paired.attributes[left].field),
                            NewAttribute(paired.attributes[right].field)};
  const Expr call = Expr::Call(function, {Refer(both[0]), Refer(both[1])});
  ARROW_ASSIGN_OR_RAISE(Item item, BindItem(call.Alias(both[0].field->name()), {both, &settings}));
  item.bound =
      *Remap(std::move(item.bound), [&](int column) { return column == 0 ? left : right; });
  return item;
}

// Each key comes once and first. The other side's copy stays, hidden, for `alias.key` and `df.key`.
Result<PlanPtr> MergeKeys(const PlanPtr& joined, JoinType type,
                          const std::vector<std::pair<int, int>>& keys, const Settings& settings) {
  const Output& output = joined->output();
  std::vector<Item> items;
  std::vector<Item> hidden;
  std::vector<Item> rest = KeepVisible(output);
  for (const auto& [left, right] : keys) {
    if (type == JoinType::kFullOuter) {
      ARROW_ASSIGN_OR_RAISE(items.emplace_back(),
                            Combine("coalesce", output, left, right, settings));
    } else {
      items.push_back(KeepColumn(output, type == JoinType::kRightOuter ? right : left));
    }
    for (const int column : {left, right}) {
      if (std::erase_if(rest, [&](const Item& item) { return item.bound.column == column; }) == 0 ||
          items.back().bound.column == column) {
        continue;
      }
      expr::Attribute& copy = hidden.emplace_back(KeepColumn(output, column)).attribute;
      copy.hidden = true;
      if (copy.qualifier.empty()) copy.field = copy.field->WithName("");
      if (copy.id != items.back().attribute.id) continue;
      copy.id = NewAttribute(copy.field).id;
      // Neither a name nor an id could find it.
      if (copy.qualifier.empty()) hidden.pop_back();
    }
  }
  items.insert(items.end(), rest.begin(), rest.end());
  items.insert(items.end(), hidden.begin(), hidden.end());
  return Project(joined, std::move(items));
}

}  // namespace

Result<PlanPtr> Join(const PlanPtr& left, const PlanPtr& right, const std::optional<Expr>& on,
                     std::string_view how, const Settings& settings) {
  ARROW_ASSIGN_OR_RAISE(const JoinType type, ParseJoinType(how));
  JoinCondition condition;
  if (on) {
    const Output paired = PairedOutput(left->output(), right->output());
    ARROW_ASSIGN_OR_RAISE(const Expr resolved, ResolveOrigin(*on, paired));
    ARROW_ASSIGN_OR_RAISE(const expr::Bound bound, SelfJoin(paired).Bind(resolved, settings));
    const auto width = static_cast<int>(left->output().kept());
    for (const expr::Bound& part : Conjuncts(bound)) AddConjunct(part, width, &condition);
    ARROW_RETURN_NOT_OK(GuardKeys(*on, width, settings, &condition));
    condition.sql = ToSql(*on);
  }
  return MakeJoin(left, right, type, std::move(condition));
}

Result<PlanPtr> JoinUsing(const PlanPtr& left, const PlanPtr& right, const Names& columns,
                          std::string_view how, const Settings& settings) {
  ARROW_ASSIGN_OR_RAISE(const JoinType type, ParseJoinType(how));
  const Output paired = PairedOutput(left->output(), right->output());
  const auto width = static_cast<int>(left->output().kept());
  JoinCondition condition{.sql = "USING " + Bracketed(columns)};
  std::vector<std::pair<int, int>> keys;
  for (const std::string& name : columns) {
    ARROW_ASSIGN_OR_RAISE(const int a, FindKey(left->output(), "left", name, settings));
    ARROW_ASSIGN_OR_RAISE(const int b, FindKey(right->output(), "right", name, settings));
    keys.emplace_back(a, width + b);
    ARROW_ASSIGN_OR_RAISE(const Item equal, Combine("=", paired, a, width + b, settings));
    AddConjunct(equal.bound, width, &condition);
  }
  return MergeKeys(MakeJoin(left, right, type, std::move(condition)), type, keys, settings);
}

PlanPtr JoinWholeRows(const PlanPtr& left, const PlanPtr& right, int columns, bool shared) {
  JoinCondition condition{.null_safe = std::vector<bool>(columns, true), .sql = "all columns"};
  for (int column = 0; column < columns; ++column) {
    condition.left_keys.push_back(KeepColumn(left->output(), column).bound);
    condition.right_keys.push_back(KeepColumn(right->output(), column).bound);
  }
  return MakeJoin(left, right, shared ? JoinType::kLeftSemi : JoinType::kLeftAnti,
                  std::move(condition));
}

}  // namespace ingate::frame
