#include "ingate/columnar/binding.h"

#include <utility>

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/record/column_match.h"
#include "ingate/schema/schema.h"

namespace ingate::columnar {
namespace {

class Binder {
 public:
  Binder(const std::string& path, const arrow::Schema& contract, bool refuse_renames)
      : path_(Printable(path)), refuse_renames_(refuse_renames) {
    binding_.nodes = NodesOf(contract);
    binding_.bound.resize(binding_.nodes.size());
  }

  Binding Take() { return std::move(binding_); }

  Status BindFields(int32_t parent, const arrow::FieldVector& found,
                    const arrow::FieldVector& wanted, const ColumnNames& names,
                    std::span<const int32_t> in_path) {
    const bool is_top = parent == SchemaNode::kNoParent;
    const std::string owner = is_top ? "the file" : binding_.nodes[parent].path;
    const std::string prefix = is_top ? "" : owner + '.';
    const int32_t first = is_top ? 0 : binding_.nodes[parent].first_child;
    std::vector<std::string> found_names;
    for (const auto& field : found) found_names.push_back(field->name());
    std::vector<int32_t> may_lack(in_path.begin(), in_path.end());
    for (int32_t column = 0; !refuse_renames_ && column < std::ssize(wanted); ++column) {
      if (wanted[column]->nullable()) may_lack.push_back(column);
    }
    ARROW_ASSIGN_OR_RAISE(
        const ColumnMatch match,
        MatchColumns(path_ + ": " + Printable(owner), found_names, wanted, names, may_lack));
    for (const std::string& name : match.unknown) binding_.unknown.push_back(AsUtf8(prefix + name));
    for (const std::string& name : match.absent) binding_.absent.push_back(prefix + name);
    for (int field = 0; field < std::ssize(found); ++field) {
      if (const std::optional<int32_t> column = match.columns[field]) {
        ARROW_RETURN_NOT_OK(BindNode(first + *column, field, *found[field]->type()));
      } else {
        (is_top ? binding_.unknown_fields : binding_.bound[parent].unknown_fields).push_back(field);
      }
    }
    return Status::OK();
  }

 private:
  Status BindNode(int32_t number, int field, const arrow::DataType& from) {
    // A column of no type is all null.
    binding_.bound[number].field = field;
    if (from.id() == arrow::Type::NA) return Status::OK();
    const SchemaNode& node = binding_.nodes[number];
    const arrow::DataType& to = *node.field->type();
    if (from.id() == to.id() && to.id() == arrow::Type::STRUCT) {
      return BindFields(number, from.fields(), to.fields(), ColumnNames(to.fields()), {});
    }
    if (from.id() == to.id() && arrow::is_nested(to.id())) {
      const arrow::DataType& parts = to.id() == arrow::Type::MAP ? *from.field(0)->type() : from;
      for (int part = 0; part < node.children; ++part) {
        ARROW_RETURN_NOT_OK(BindNode(node.first_child + part, part, *parts.field(part)->type()));
      }
      return Status::OK();
    }
    binding_.bound[number].convert = FindLeafConverter(from, to);
    if (binding_.bound[number].convert != nullptr) return Status::OK();
    return Refusal("COLUMN_TYPE_MISMATCH",
                   fmt::format("{}: {} is {} in the file, which cannot become the contract's {}. "
                               "Give it the file's type in the contract, or STRING.",
                               path_, Printable(node.path), Printable(ToDdl(from), 80),
                               Printable(ToDdl(to), 80)));
  }

  std::string path_;
  bool refuse_renames_;
  Binding binding_;
};

}  // namespace

Result<Binding> Bind(const std::string& path, const arrow::Schema& found,
                     const arrow::Schema& contract, const ColumnNames& names,
                     std::span<const int32_t> in_path, bool refuse_renames) {
  Binder binder(path, contract, refuse_renames);
  ARROW_RETURN_NOT_OK(
      binder.BindFields(SchemaNode::kNoParent, found.fields(), contract.fields(), names, in_path));
  return binder.Take();
}

}  // namespace ingate::columnar
