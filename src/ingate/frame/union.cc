// Operations on two frames with like columns.
#include <algorithm>
#include <numeric>
#include <utility>

#include <arrow/scalar.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/frame/batches.h"
#include "ingate/frame/operators.h"
#include "ingate/frame/rewrite.h"
#include "ingate/frame/step.h"
#include "ingate/schema/nesting.h"
#include "ingate/schema/schema.h"

namespace ingate::frame {
namespace {

// Or they would double with each union of a frame with itself.
constexpr size_t kMostMergedInputs = 1024;

// Its columns are the first of each input.
class UnionPlan final : public Plan {
 public:
  using Plan::Plan;

  std::vector<Demand> Ask(const Demand& demand) const override {
    std::vector<Demand> asked(inputs().size(), demand);
    for (size_t i = 0; i < asked.size(); ++i) asked[i].wanted.resize(inputs()[i]->output().size());
    return asked;
  }

  Status Produce(const Step& step) const override {
    for (size_t i = 0; i < inputs().size(); ++i) {
      ARROW_RETURN_NOT_OK(step.Pull(i, [&](Batch batch) {
        batch.columns.resize(output().size());
        return step.Pass(std::move(batch));
      }));
    }
    return Status::OK();
  }

  Result<Label> Describe(const Demand& /*demand*/) const override { return Label{"Union"}; }
};

// One frame's columns, lined up with the other's.
struct Side {
  PlanPtr plan;
  std::vector<Item> items;
};

Status Compute(const Output& input, const std::function<Expr(const Expr&)>& make,
               const Settings& settings, Item* item) {
  item->written = make(Refer(item->attribute));
  ARROW_ASSIGN_OR_RAISE(item->bound, BindOver(input, *item->bound.column, make, settings));
  item->attribute = NewAttribute(
      arrow::field(item->attribute.field->name(), item->bound.type, item->bound.nullable));
  return Status::OK();
}

// Projects unless the items are the plan's first columns as they are.
PlanPtr Apply(Side side) {
  for (size_t i = 0; i < side.items.size(); ++i) {
    if (side.items[i].bound.column != static_cast<int>(i)) {
      return Project(side.plan, std::move(side.items));
    }
  }
  return side.plan;
}

// The type of both if they differ only in the names and nullability of their fields; else null.
TypePtr ByPosition(const TypePtr& left, const arrow::DataType& right) {
  if (!expr::IsNested(*left)) return left->Equals(right) ? left : nullptr;
  arrow::FieldVector own = ChildrenOf(*left);
  const arrow::FieldVector other = ChildrenOf(right);
  if (left->id() != right.id() || own.size() != other.size()) return nullptr;
  for (size_t i = 0; i < own.size(); ++i) {
    const TypePtr type = ByPosition(own[i]->type(), *other[i]->type());
    if (!type) return nullptr;
    own[i] = arrow::field(own[i]->name(), type, own[i]->nullable() || other[i]->nullable());
  }
  return WithChildren(left, own);
}

// Casts both sides' visible columns to their common types.
Result<std::pair<Side, Side>> Widen(const PlanPtr& left, const PlanPtr& right,
                                    std::string_view operation, const Settings& settings) {
  Side a{left, KeepVisible(left->output())};
  Side b{right, KeepVisible(right->output())};
  if (a.items.size() != b.items.size()) {
    return UsageError(
        "NUM_COLUMNS_MISMATCH",
        fmt::format("{} goes by position, but the first frame has {} and the second "
                    "{}.",
                    operation, Counted(std::ssize(a.items), "column"), b.items.size()));
  }
  for (size_t i = 0; i < a.items.size(); ++i) {
    TypePtr type = expr::CommonType(a.items[i].bound.type, b.items[i].bound.type, settings);
    if (!type) type = ByPosition(a.items[i].bound.type, *b.items[i].bound.type);
    if (!type) {
      return UsageError("INCOMPATIBLE_COLUMN_TYPE",
                        fmt::format("{}: column {}, {}, is {} in the first frame and {} in the "
                                    "second. Cast one of them.",
                                    operation, i + 1, Printable(a.items[i].attribute.field->name()),
                                    ToDdl(*a.items[i].bound.type), ToDdl(*b.items[i].bound.type)));
    }
    for (Side* side : {&a, &b}) {
      if (side->items[i].bound.type->Equals(type)) continue;
      ARROW_RETURN_NOT_OK(Compute(
          side->plan->output(), [&](const Expr& column) { return column.Cast(type); }, settings,
          &side->items[i]));
    }
  }
  return std::pair(std::move(a), std::move(b));
}

const arrow::Field* FindField(const arrow::FieldVector& fields, const std::string& name,
                              const Settings& settings) {
  const auto found = std::ranges::find_if(
      fields, [&](const auto& field) { return settings.SameName(field->name(), name); });
  return found == fields.end() ? nullptr : found->get();
}

Expr NullOf(const TypePtr& type) {
  return Expr::Literal(std::make_shared<arrow::NullScalar>()).Cast(type);
}

// Lines up fields by name, at every depth: the left's in their order, then the right's own.
class NameMatcher {
 public:
  NameMatcher(bool allow_missing, const Settings& settings)
      : allow_missing_(allow_missing), settings_(settings) {}

  Result<arrow::FieldVector> Merge(const arrow::FieldVector& left,
                                   const arrow::FieldVector& right) const {
    arrow::FieldVector merged;
    for (const auto& field : left) {
      ARROW_RETURN_NOT_OK(Check(*field, left, right, "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES"));
      const arrow::Field* other = FindField(right, field->name(), settings_);
      ARROW_ASSIGN_OR_RAISE(const TypePtr type,
                            other != nullptr ? Merge(*field, *other->type()) : field->type());
      merged.push_back(field->WithType(type));
    }
    for (const auto& field : right) {
      ARROW_RETURN_NOT_OK(Check(*field, right, left, "NUM_COLUMNS_MISMATCH"));
      if (FindField(left, field->name(), settings_) == nullptr) merged.push_back(field);
    }
    return merged;
  }

  /// `value` with the fields of `shape`. Its leaves keep their types.
  Expr Reshape(const Expr& value, const arrow::DataType& type, const arrow::DataType& shape) const {
    if (type.id() != arrow::Type::STRUCT || HaveSameNames(type, shape)) return value;
    std::vector<Expr> fields;
    for (const auto& field : shape.fields()) {
      const arrow::Field* own = FindField(type.fields(), field->name(), settings_);
      fields.push_back(Text(field->name()));
      fields.push_back(own == nullptr ? NullOf(field->type())
                                      : Reshape(Expr::Call("[]", {value, Text(own->name())}),
                                                *own->type(), *field->type()));
    }
    return Expr::Call(
        "when", {Expr::Call("isnotnull", {value}), Expr::Call("named_struct", std::move(fields))});
  }

 private:
  Status Check(const arrow::Field& field, const arrow::FieldVector& own,
               const arrow::FieldVector& other, std::string_view if_missing) const {
    const auto same = [&](const auto& each) {
      return settings_.SameName(each->name(), field.name());
    };
    if (std::ranges::count_if(own, same) > 1) {
      return UsageError("COLUMN_ALREADY_EXISTS",
                        fmt::format("A frame has {} twice. Rename one.", Quoted(field.name())));
    }
    if (allow_missing_ || std::ranges::any_of(other, same)) return Status::OK();
    return UsageError(if_missing,
                      fmt::format("Only one of the frames has {}. With allowMissingColumns=True it "
                                  "is null in the other's rows.",
                                  Quoted(field.name())));
  }

  bool HaveSameNames(const arrow::DataType& a, const arrow::DataType& b) const {
    if (a.id() != b.id()) return true;
    return std::ranges::equal(a.fields(), b.fields(), [&](const auto& x, const auto& y) {
      return (a.id() != arrow::Type::STRUCT || settings_.SameName(x->name(), y->name())) &&
             HaveSameNames(*x->type(), *y->type());
    });
  }

  Result<TypePtr> Merge(const arrow::Field& left, const arrow::DataType& right) const {
    if (HaveSameNames(*left.type(), right)) return left.type();
    if (right.id() != arrow::Type::STRUCT) {
      return UsageError("UNSUPPORTED_FEATURE",
                        fmt::format("The elements of {} have other fields in each frame, and "
                                    "unionByName does not match names within arrays and maps. Read "
                                    "both with one schema.",
                                    Quoted(left.name())));
    }
    ARROW_ASSIGN_OR_RAISE(const auto fields, Merge(left.type()->fields(), right.fields()));
    return arrow::struct_(fields);
  }

  bool allow_missing_;
  const Settings& settings_;
};

}  // namespace

Result<PlanPtr> Union(const PlanPtr& left, const PlanPtr& right, const Settings& settings) {
  ARROW_ASSIGN_OR_RAISE(auto sides, Widen(left, right, "union", settings));
  auto& [a, b] = sides;
  const std::vector<int> a_origin = MetadataColumns(left->output());
  const std::vector<int> b_origin = MetadataColumns(right->output());
  if (a_origin.size() == 1 && b_origin.size() == 1 &&
      left->output().attributes[a_origin[0]].hidden) {
    a.items.push_back(KeepColumn(left->output(), a_origin[0]));
    b.items.push_back(KeepColumn(right->output(), b_origin[0]));
  }
  Output output;
  for (size_t i = 0; i < a.items.size(); ++i) {
    expr::Attribute& attribute = output.attributes.emplace_back(a.items[i].attribute);
    if (b.items[i].bound.nullable) attribute.field = attribute.field->WithNullable(true);
  }
  std::vector<PlanPtr> inputs;
  for (const PlanPtr& side : {Apply(std::move(a)), Apply(std::move(b))}) {
    const bool merge = dynamic_cast<const UnionPlan*>(side.get()) != nullptr &&
                       side->depth() >= Plan::kMergeDepth && !side->cache().enabled() &&
                       side->inputs().size() < kMostMergedInputs;
    const std::vector<PlanPtr>& parts = merge ? side->inputs() : std::vector{side};
    inputs.insert(inputs.end(), parts.begin(), parts.end());
  }
  return std::make_shared<UnionPlan>(std::move(output), std::move(inputs));
}

Result<PlanPtr> UnionByName(const PlanPtr& left, const PlanPtr& right, bool allow_missing,
                            const Settings& settings) {
  const NameMatcher matcher(allow_missing, settings);
  ARROW_ASSIGN_OR_RAISE(const arrow::FieldVector fields,
                        matcher.Merge(left->output().VisibleSchema()->fields(),
                                      right->output().VisibleSchema()->fields()));
  const auto line_up = [&](const PlanPtr& plan) -> Result<PlanPtr> {
    const Output& output = plan->output();
    Side side{plan};
    for (const auto& field : fields) {
      const std::vector<int> found = FindColumns(output, field->name(), settings);
      if (found.empty()) {
        ARROW_ASSIGN_OR_RAISE(
            side.items.emplace_back(),
            BindItem(NullOf(field->type()).Alias(field->name()), {{}, &settings}));
        continue;
      }
      Item& item = side.items.emplace_back(KeepColumn(output, found[0]));
      const TypePtr type = item.bound.type;
      if (type->id() != arrow::Type::STRUCT || type->Equals(field->type())) continue;
      ARROW_RETURN_NOT_OK(Compute(
          output,
          [&](const Expr& column) { return matcher.Reshape(column, *type, *field->type()); },
          settings, &item));
    }
    return Apply(std::move(side));
  };
  ARROW_ASSIGN_OR_RAISE(const PlanPtr a, line_up(left));
  ARROW_ASSIGN_OR_RAISE(const PlanPtr b, line_up(right));
  return Union(a, b, settings);
}

Result<PlanPtr> Sieve(const PlanPtr& left, const PlanPtr& right, bool shared,
                      const Settings& settings) {
  ARROW_ASSIGN_OR_RAISE(auto sides,
                        Widen(left, right, shared ? "intersect" : "subtract", settings));
  auto& [a, b] = sides;
  std::vector<int> columns(a.items.size());
  std::iota(columns.begin(), columns.end(), 0);
  ARROW_ASSIGN_OR_RAISE(const PlanPtr distinct, Distinct(Apply(std::move(a)), columns));
  return JoinWholeRows(distinct, Apply(std::move(b)), static_cast<int>(columns.size()), shared);
}

}  // namespace ingate::frame
