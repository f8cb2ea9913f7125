#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <arrow/type.h>

#include "ingate/frame/operators.h"
#include "ingate/frame/step.h"

namespace ingate::frame {
namespace {

struct Computed {
  expr::Bound bound;
  Expr written;
};

// A slot is one of the input's columns or, after them, a computed one, which reads earlier slots.
struct Slots {
  std::vector<std::shared_ptr<const Computed>> computed;
  // For each column of the output.
  std::vector<int> picked;
};

class Projection final : public StreamingPlan {
 public:
  Projection(Output output, const PlanPtr& input, Slots slots)
      : StreamingPlan(std::move(output), input), slots_(std::move(slots)) {}

  const Slots& slots() const { return slots_; }

  std::vector<Demand> Ask(const Demand& demand) const override {
    Demand asked{.wanted = SlotsFor(demand), .limit = demand.limit};
    asked.wanted.resize(width());
    const auto passed = [&](int column) {
      const int slot = slots_.picked[column];
      return slot < width() ? std::optional(slot) : std::nullopt;
    };
    for (const expr::Bound& filter : demand.filters) {
      if (auto moved = Remap(filter, passed)) asked.filters.push_back(std::move(*moved));
    }
    return {std::move(asked)};
  }

  Status Produce(const Step& step) const override {
    const std::vector<bool> needed = SlotsFor(step.demand());
    return step.Pull(0, [&](Batch batch) -> Result<Turn> {
      if (batch.rows == 0) return step.Pass(std::move(batch));
      batch.columns.resize(needed.size());
      for (size_t slot = width(); slot < needed.size(); ++slot) {
        if (!needed[slot]) continue;
        ARROW_ASSIGN_OR_RAISE(
            batch.columns[slot],
            expr::Evaluate(slots_.computed[slot - width()]->bound, batch, step.moment()));
      }
      Batch out{batch.rows, std::vector<Column>(slots_.picked.size())};
      for (size_t i = 0; i < out.columns.size(); ++i) {
        if (step.demand().wanted[i]) out.columns[i] = batch.columns[slots_.picked[i]];
      }
      return step.Pass(std::move(out));
    });
  }

  Result<Label> Describe(const Demand& demand) const override {
    std::vector<std::string> items;
    for (size_t i = 0; i < slots_.picked.size(); ++i) {
      if (!demand.wanted[i]) continue;
      const int slot = slots_.picked[i];
      const std::string& name = output().attributes[i].field->name();
      const std::string sql = slot < width() ? input().output().attributes[slot].field->name()
                                             : ToSql(slots_.computed[slot - width()]->written);
      items.push_back(sql == name ? sql : sql + " AS " + name);
    }
    return Label{"Project", {{"", Bracketed(items)}}};
  }

 private:
  int width() const { return static_cast<int>(input().output().size()); }

  std::vector<bool> SlotsFor(const Demand& demand) const {
    std::vector<bool> needed(width() + slots_.computed.size());
    for (size_t i = 0; i < slots_.picked.size(); ++i) {
      if (demand.wanted[i]) needed[slots_.picked[i]] = true;
    }
    for (size_t i = slots_.computed.size(); i-- > 0;) {
      if (needed[width() + i]) expr::MarkColumns(slots_.computed[i]->bound, &needed);
    }
    return needed;
  }

  Slots slots_;
};

// Adds what the items leave out: hidden columns as they are, and the others as dropped ones.
size_t CarryTheRest(const Output& input, std::vector<Item>* items) {
  std::unordered_set<int64_t> taken;
  for (const Item& item : *items) taken.insert(item.attribute.id);
  const auto left_out = [&](size_t i) { return !taken.contains(input.attributes[i].id); };
  // Each self-join doubles the hidden columns, and two copies are as ambiguous as more.
  std::map<std::pair<int64_t, std::string_view>, int> copies;
  for (size_t i = 0; i < input.kept(); ++i) {
    const expr::Attribute& attribute = input.attributes[i];
    if (attribute.hidden && left_out(i) && ++copies[{attribute.id, attribute.qualifier}] <= 2) {
      items->push_back(KeepColumn(input, i));
    }
  }
  const size_t kept = items->size();
  std::set<std::pair<std::string_view, std::string_view>> names;
  for (size_t i = 0; i < input.size(); ++i) {
    const expr::Attribute& attribute = input.attributes[i];
    if (!left_out(i) || (i < input.kept() && attribute.hidden)) continue;
    // The nearest column of a name hides those that were dropped earlier.
    const bool is_first = names.emplace(attribute.qualifier, attribute.field->name()).second;
    if (!is_first && i >= input.kept()) continue;
    items->push_back(KeepColumn(input, i));
    items->back().attribute.hidden = true;
  }
  return items->size() - kept;
}

}  // namespace

Item KeepColumn(const Output& input, int column) {
  const expr::Attribute& attribute = input.attributes[column];
  const arrow::Field& field = *attribute.field;
  return {attribute, {.type = field.type(), .nullable = field.nullable(), .column = column}};
}

std::vector<Item> KeepVisible(const Output& input) {
  std::vector<Item> items;
  for (const int column : input.Visible()) items.push_back(KeepColumn(input, column));
  return items;
}

Result<Item> BindItem(const Expr& expr, const expr::Scope& scope) {
  ARROW_ASSIGN_OR_RAISE(expr::Bound bound, expr::Bind(expr, scope));
  const std::string name = expr::ColumnName(expr, scope);
  const bool is_reference = expr->kind == Expr::Kind::kName || expr->kind == Expr::Kind::kAttribute;
  if (bound.column && is_reference) {
    expr::Attribute attribute = scope.attributes[*bound.column];
    attribute.field = attribute.field->WithName(name);
    attribute.hidden = false;
    return Item{std::move(attribute), std::move(bound)};
  }
  auto field = bound.column ? scope.attributes[*bound.column].field->WithName(name)
                            : arrow::field(name, bound.type, bound.nullable);
  return Item{NewAttribute(std::move(field)), std::move(bound),
              expr->kind == Expr::Kind::kAlias ? expr->args[0] : expr};
}

PlanPtr Project(const PlanPtr& input, std::vector<Item> items) {
  Output output;
  output.dropped = CarryTheRest(input->output(), &items);
  const auto* below = dynamic_cast<const Projection*>(input.get());
  const bool merge =
      below != nullptr && input->depth() >= Plan::kMergeDepth && !input->cache().enabled();
  const PlanPtr& base = merge ? input->inputs().front() : input;
  const auto slot_of = [&](int column) { return merge ? below->slots().picked[column] : column; };

  Slots slots;
  std::unordered_map<int64_t, int> columns;
  if (merge) slots.computed = below->slots().computed;
  for (Item& item : items) {
    // Two sides of a join may have one id, but only a repeat has the same column too.
    if (item.bound.column) {
      const bool was_repeat = input->output().attributes[*item.bound.column].repeat;
      const auto [first, is_new] = columns.emplace(item.attribute.id, *item.bound.column);
      item.attribute.repeat = !is_new && (was_repeat || first->second == *item.bound.column);
      slots.picked.push_back(slot_of(*item.bound.column));
    } else {
      slots.picked.push_back(static_cast<int>(base->output().size() + slots.computed.size()));
      slots.computed.push_back(std::make_shared<const Computed>(
          Computed{*Remap(std::move(item.bound), slot_of), *item.written}));
    }
    output.attributes.push_back(std::move(item.attribute));
  }
  return std::make_shared<Projection>(std::move(output), base, std::move(slots));
}

}  // namespace ingate::frame
