#include "ingate/frame/plan.h"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <utility>

#include <arrow/type.h>
#include <fmt/format.h>

namespace ingate::frame {

expr::Attribute NewAttribute(std::shared_ptr<arrow::Field> field, bool hidden) {
  static std::atomic<int64_t> last_id = 0;
  return {.field = std::move(field), .id = ++last_id, .hidden = hidden};
}

Expr Refer(const expr::Attribute& attribute) {
  return Expr::Attribute(attribute.id, attribute.field->name());
}

std::vector<int> Output::Visible() const {
  std::vector<int> visible;
  for (size_t i = 0; i < kept(); ++i) {
    if (!attributes[i].hidden) visible.push_back(static_cast<int>(i));
  }
  return visible;
}

std::shared_ptr<arrow::Schema> Output::VisibleSchema() const {
  arrow::FieldVector fields;
  for (const int column : Visible()) fields.push_back(attributes[column].field);
  return arrow::schema(std::move(fields));
}

Demand WholeRows(const Output& output) {
  Demand demand{.wanted = std::vector<bool>(output.size())};
  for (const int column : output.Visible()) demand.wanted[column] = true;
  return demand;
}

std::optional<expr::Bound> Remap(expr::Bound bound,
                                 const std::function<std::optional<int>(int)>& place) {
  if (bound.column) {
    bound.column = place(*bound.column);
    if (!bound.column) return std::nullopt;
  }
  for (expr::Bound& arg : bound.args) {
    std::optional<expr::Bound> moved = Remap(std::move(arg), place);
    if (!moved) return std::nullopt;
    arg = std::move(*moved);
  }
  return bound;
}

std::vector<expr::Bound> Conjuncts(const expr::Bound& condition) {
  if (!condition.kernel || condition.function != "and") return {condition};
  std::vector<expr::Bound> parts;
  for (const expr::Bound& arg : condition.args) {
    std::ranges::move(Conjuncts(arg), std::back_inserter(parts));
  }
  return parts;
}

std::string Bracketed(const std::vector<std::string>& items) {
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string BracketedSql(const std::vector<Expr>& exprs) {
  std::vector<std::string> items;
  std::ranges::transform(exprs, std::back_inserter(items), ToSql);
  return Bracketed(items);
}

void Cache::Enable(bool enabled) {
  const std::scoped_lock lock(mutex_);
  enabled_ = enabled;
  if (!enabled) rows_.reset();
}

bool Cache::enabled() const {
  const std::scoped_lock lock(mutex_);
  return enabled_;
}

Cache::Rows Cache::rows() const {
  const std::scoped_lock lock(mutex_);
  return rows_;
}

void Cache::Fill(Rows rows) {
  const std::scoped_lock lock(mutex_);
  if (enabled_) rows_ = std::move(rows);
}

Plan::Plan(Output output, std::vector<PlanPtr> inputs)
    : output_(std::move(output)), inputs_(std::move(inputs)) {
  for (const PlanPtr& each : inputs_) depth_ = std::max(depth_, each->depth() + 1);
}

}  // namespace ingate::frame
