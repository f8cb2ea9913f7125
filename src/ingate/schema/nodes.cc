#include "ingate/schema/nodes.h"

#include <utility>

#include <arrow/type.h>

namespace ingate {

std::vector<SchemaNode> NodesOf(const arrow::Schema& schema) {
  std::vector<SchemaNode> nodes;
  for (const auto& field : schema.fields()) nodes.push_back({field, field->name()});
  for (int32_t parent = 0; parent < std::ssize(nodes); ++parent) {
    const arrow::DataType& type = *nodes[parent].field->type();
    const bool is_struct = type.id() == arrow::Type::STRUCT;
    const arrow::FieldVector& children =
        type.id() == arrow::Type::MAP ? type.field(0)->type()->fields() : type.fields();
    nodes[parent].first_child = std::ssize(nodes);
    nodes[parent].children = std::ssize(children);
    for (const auto& child : children) {
      nodes.push_back(
          {child, nodes[parent].path + (is_struct ? '.' + child->name() : "[]"), parent});
    }
  }
  return nodes;
}

std::shared_ptr<arrow::Schema> NodeSchema(const arrow::Schema& schema) {
  arrow::FieldVector fields;
  for (const SchemaNode& node : NodesOf(schema)) fields.push_back(node.field->WithName(node.path));
  return arrow::schema(std::move(fields));
}

}  // namespace ingate
