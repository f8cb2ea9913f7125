// Column.withField and Column.dropFields. No value is moved.

#include <span>
#include <string>
#include <utility>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/util/bitmap_ops.h>
#include <fmt/core.h>

#include "ingate/expr/columns.h"
#include "ingate/expr/syntax.h"
#include "ingate/schema/schema.h"

namespace ingate::expr {
namespace {

// How a value is made of an old one.
struct Edit {
  static constexpr int kNewValue = -1;

  TypePtr type;
  /// The field of the old struct that it starts from.
  int source = kNewValue;
  /// Empty if it stays as it is.
  std::vector<Edit> fields;
};

// Puts `value` at `path` within a struct; without a value, drops what is there.
Result<Edit> Plan(const Call& call, const TypePtr& type, std::span<const std::string> path,
                  const Bound* value) {
  if (type->id() != arrow::Type::STRUCT) {
    return call.Mismatch("UNEXPECTED_INPUT_TYPE",
                         fmt::format("Only a STRUCT has fields, not {}.", ToDdl(*type)));
  }
  Edit edit;
  arrow::FieldVector fields;
  const auto add_value = [&] {
    if (value == nullptr) return;
    fields.push_back(arrow::field(path[0], value->type, value->nullable));
    edit.fields.push_back({.type = value->type});
  };
  bool found = false;
  for (int i = 0; i < type->num_fields(); ++i) {
    const auto& field = type->field(i);
    Edit part{.type = field->type()};
    if (call.settings().SameName(field->name(), path[0])) {
      found = true;
      if (path.size() == 1) {
        add_value();
        continue;
      }
      ARROW_ASSIGN_OR_RAISE(part, Plan(call, field->type(), path.subspan(1), value));
    }
    part.source = i;
    fields.push_back(field->WithType(part.type));
    edit.fields.push_back(std::move(part));
  }
  if (!found && path.size() > 1) {
    return UsageError("FIELD_NOT_FOUND",
                      fmt::format("There is no field {} to hold {}. Add it first.",
                                  Backticked(path[0]), Backticked(path[1])));
  }
  if (!found) add_value();
  if (fields.empty()) {
    return call.Mismatch("CANNOT_DROP_ALL_FIELDS", "A struct must keep at least one field.");
  }
  edit.type = arrow::struct_(fields);
  return edit;
}

Result<ArrayPtr> Apply(const Edit& edit, const ArrayPtr& old, const ArrayPtr& value) {
  if (edit.fields.empty()) return old;
  ArrayPtr structs = arrow::ArrayData::Make(edit.type, old->length, {nullptr}, 0);
  if (old->MayHaveNulls()) {
    ARROW_ASSIGN_OR_RAISE(
        structs->buffers[0],
        arrow::internal::CopyBitmap(arrow::default_memory_pool(), old->buffers[0]->data(),
                                    old->offset, old->length));
    structs->null_count = arrow::kUnknownNullCount;
  }
  for (const Edit& part : edit.fields) {
    ArrayPtr field = value;
    if (part.source != Edit::kNewValue) {
      ARROW_ASSIGN_OR_RAISE(field, FieldOf(old, part.source));
    }
    ARROW_ASSIGN_OR_RAISE(structs->child_data.emplace_back(), Apply(part, field, value));
  }
  return structs;
}

// The arguments are the struct, then the paths, and last the value if there is one.
Result<Bound> BindEdits(Call& call, bool has_value) {
  const Bound* value = has_value ? &call.args.back() : nullptr;
  TypePtr type = call.type(0);
  std::vector<Edit> edits;
  for (size_t i = 1; i < call.size() - (has_value ? 1 : 0); ++i) {
    ARROW_ASSIGN_OR_RAISE(const auto text, call.ConstantText(i));
    ARROW_ASSIGN_OR_RAISE(const Expr name, Expr::Name(text.value_or("")));
    if (name->kind != Expr::Kind::kName || name->path.empty())
      return call.WrongType(i, "a field's name");
    ARROW_ASSIGN_OR_RAISE(edits.emplace_back(), Plan(call, type, name->path, value));
    type = edits.back().type;
  }
  const auto compute = [edits = std::move(edits),
                        has_value](const Input& input) -> Result<ArrayPtr> {
    ARROW_ASSIGN_OR_RAISE(ArrayPtr structs, Expand(input.args[0], input.rows));
    ArrayPtr values;
    if (has_value) {
      ARROW_ASSIGN_OR_RAISE(values, Expand(input.args.back(), input.rows));
    }
    for (const Edit& edit : edits) {
      ARROW_ASSIGN_OR_RAISE(structs, Apply(edit, structs, values));
    }
    return structs;
  };
  return call.Returns(type, compute, {.nullable = call.args[0].nullable, .can_fail = false});
}

std::string ShowWithField(std::span<const std::string> args) {
  return args.empty() ? "with_field()"
                      : fmt::format("update_fields({}, WithField({}))", args.front(), args.back());
}

std::string ShowDropFields(std::span<const std::string> args) {
  std::string text = "update_fields(";
  for (size_t i = 0; i < args.size(); ++i) text += i == 0 ? args[0] : ", dropfield()";
  return text + ")";
}

constexpr Function kFunctions[] = {
    {.signature = "with_field(col, fieldName, value)",
     .bind = [](Call& call) { return BindEdits(call, true); },
     .show = ShowWithField,
     .sql_only = true},
    {.signature = "drop_fields(col, fieldName, *fieldNames)",
     .bind = [](Call& call) { return BindEdits(call, false); },
     .show = ShowDropFields,
     .sql_only = true},
};

}  // namespace

Family StructFunctions() { return kFunctions; }

}  // namespace ingate::expr
