// Turns a record batch into a parsed block, so that all above treats it as it treats text.
#include <algorithm>
#include <utility>

#include <arrow/array/array_nested.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/columnar/binding.h"
#include "ingate/columnar/repeated_keys.h"
#include "ingate/columnar/value_text.h"
#include "ingate/record/column_match.h"
#include "ingate/record/rescued_keys.h"

namespace ingate::columnar {
namespace {

using arrow::Type;
using ArrayPointer = std::shared_ptr<arrow::Array>;

class BlockFiller {
 public:
  BlockFiller(const Binding& binding, const arrow::RecordBatch& batch, ParsedBlock* out)
      : binding_(binding), batch_(batch), out_(out), values_(binding.nodes.size()) {}

  /// `text` receives the bad rows.
  Status Fill(std::string* text) {
    const int64_t rows = batch_.num_rows();
    out_->Reset({});
    out_->records = out_->lines = rows;
    out_->rows.Resize(rows);
    for (uint32_t row = 0; row < rows; ++row) out_->rows[row] = {0, 0, row};
    for (int32_t node = 0; node < std::ssize(values_); ++node) {
      if (binding_.nodes[node].parent != SchemaNode::kNoParent) break;
      const int field = binding_.bound[node].field;
      if (field != NodeBinding::kAbsent) {
        ARROW_RETURN_NOT_OK(Convert(node, batch_.column(field)));
      } else if (binding_.nodes[node].children > 0) {
        AddNulls(node, rows);
      }
    }
    for (const int field : binding_.unknown_fields) {
      Rescue(SchemaNode::kNoParent, NameOrPosition(batch_.column_name(field), field),
             *batch_.column(field));
    }
    RescuedKeys rescued_keys;
    for (std::string& json : rescued_) {
      if (json.empty()) {
        out_->rescued.AddNull();
      } else {
        rescued_keys.NumberRepeats(&(json += '}'));
        out_->rescued.AddText(json);
      }
    }
    SpellBadRows(text);
    return Status::OK();
  }

 private:
  struct Location {
    size_t row = 0;
    std::string path;
  };

  bool IsMapKey(int32_t node) const {
    const int32_t parent = binding_.nodes[node].parent;
    return parent != SchemaNode::kNoParent && values_[parent]->type_id() == Type::MAP &&
           binding_.nodes[parent].first_child == node;
  }

  Status Convert(int32_t node, ArrayPointer array) {
    const arrow::Array& values = *(values_[node] = std::move(array));
    if (const LeafConverter convert = binding_.bound[node].convert) {
      static const NullWords kNoWords;
      const auto on_missing = [&](int64_t index, Cause cause) {
        out_->columns[node].MarkNull(index);
        AddFault(node, index, cause);
      };
      return convert({values, &out_->columns[node], binding_.parsers[node],
                      IsMapKey(node) ? kNoWords : binding_.null_words, binding_.zone, on_missing});
    }
    const bool is_untyped = values.type_id() == Type::NA;
    for (int64_t index = 0; values.null_count() > 0 && index < values.length(); ++index) {
      if (values.IsValid(index)) continue;
      if (!is_untyped) out_->columns[node].MarkNull(index);
      AddFault(node, index, Cause::kExplicitNull);
    }
    if (is_untyped) {
      AddNulls(node, values.length());
      return Status::OK();
    }
    return values.type_id() == Type::STRUCT
               ? ConvertStruct(node, static_cast<const arrow::StructArray&>(values))
               : ConvertList(node, static_cast<const arrow::ListArray&>(values));
  }

  Status ConvertStruct(int32_t node, const arrow::StructArray& values) {
    std::fill_n(out_->columns[node].AddTextEnds(values.length()), values.length(), 0);
    const SchemaNode& parent = binding_.nodes[node];
    for (int32_t child = parent.first_child; child < parent.first_child + parent.children;
         ++child) {
      const int field = binding_.bound[child].field;
      if (field == NodeBinding::kAbsent) {
        AddNulls(child, values.length());
      } else {
        ARROW_RETURN_NOT_OK(Convert(child, values.field(field)));
      }
    }
    for (const int field : binding_.bound[node].unknown_fields) {
      Rescue(node, NameOrPosition(values.type()->field(field)->name(), field),
             *values.field(field));
    }
    return Status::OK();
  }

  // A map is a list of entries.
  Status ConvertList(int32_t node, const arrow::ListArray& values) {
    const int64_t rows = values.length();
    if (rows == 0) return Status::OK();
    const int32_t first = values.value_offset(0);
    int32_t* ends = out_->columns[node].AddTextEnds(rows);
    for (int64_t row = 0; row < rows; ++row) ends[row] = values.value_offset(row + 1) - first;
    const ArrayPointer elements = values.values()->Slice(first, ends[rows - 1]);
    const int32_t child = binding_.nodes[node].first_child;
    if (values.type_id() == Type::LIST) return Convert(child, elements);
    return ConvertEntries(child, elements, {ends, ends + rows});
  }

  // As in JSON, a key keeps its first entry, and another value for it is a fault.
  Status ConvertEntries(int32_t key, ArrayPointer entries, std::span<int32_t> ends) {
    const auto part = [&](int field) {
      return static_cast<const arrow::StructArray&>(*entries).field(field);
    };
    const size_t faults_before = out_->faults.size();
    ARROW_RETURN_NOT_OK(Convert(key, part(0)));
    ARROW_ASSIGN_OR_RAISE(const auto repeats, FindRepeatedKeys(out_->columns[key], ends));
    if (!repeats.empty()) {
      out_->faults.resize(faults_before);
      Clear(key);
      const arrow::Array& values = *(values_[key + 1] = part(1));
      for (const RepeatedKey& repeat : repeats) {
        if (HasTwoValues(values, repeat)) AddFault(key + 1, repeat.entry, Cause::kTwoValues);
      }
      ARROW_ASSIGN_OR_RAISE(entries, WithoutRepeats(*entries, repeats, ends));
      ARROW_RETURN_NOT_OK(Convert(key, part(0)));
    }
    return Convert(key + 1, part(1));
  }

  void Clear(int32_t node) {
    out_->columns[node].Clear();
    const SchemaNode& parent = binding_.nodes[node];
    for (int32_t i = 0; i < parent.children; ++i) Clear(parent.first_child + i);
  }

  void AddNulls(int32_t node, int64_t count) {
    for (int64_t i = 0; i < count; ++i) out_->columns[node].AddNull();
    const SchemaNode& parent = binding_.nodes[node];
    if (parent.field->type()->id() != Type::STRUCT) return;
    for (int32_t i = 0; i < parent.children; ++i) AddNulls(parent.first_child + i, count);
  }

  // Nothing for a value within a null, where anything may be stored.
  std::optional<Location> Locate(int32_t node, size_t index) const {
    const SchemaNode& schema_node = binding_.nodes[node];
    const int32_t parent = schema_node.parent;
    if (parent == SchemaNode::kNoParent) return Location{index, schema_node.field->name()};
    const auto owner = static_cast<int64_t>(out_->columns[parent].RowOfChild(index));
    if (values_[parent]->IsNull(owner)) return std::nullopt;
    std::optional<Location> location = Locate(parent, owner);
    if (!location) return std::nullopt;
    if (values_[parent]->type_id() == Type::STRUCT) {
      location->path += '.' + schema_node.field->name();
    } else if (values_[parent]->type_id() == Type::MAP) {
      const arrow::Array& keys = *values_[binding_.nodes[parent].first_child];
      location->path += '[';
      AppendJson(keys, static_cast<int64_t>(index), &location->path);
      location->path += ']';
    } else {
      const auto& list = static_cast<const arrow::ListArray&>(*values_[parent]);
      location->path +=
          fmt::format("[{}]", index + list.value_offset(0) - list.value_offset(owner));
    }
    return location;
  }

  void AddFault(int32_t node, int64_t index, Cause cause) {
    const bool is_null = cause == Cause::kExplicitNull;
    if (is_null && binding_.nodes[node].field->nullable()) return;
    const std::optional<Location> location = Locate(node, index);
    if (!location) return;
    const bool is_nested = binding_.nodes[node].parent != SchemaNode::kNoParent;
    std::string value;
    if (!is_null) value = values_[node]->IsNull(index) ? "null" : ValueText(*values_[node], index);
    out_->AddFault({.row = static_cast<uint32_t>(location->row), .column = node, .cause = cause},
                   value, is_nested ? location->path : "");
  }

  void Rescue(int32_t parent, const std::string& name, const arrow::Array& values) {
    rescued_.resize(batch_.num_rows());
    for (int64_t index = 0; index < values.length(); ++index) {
      if (values.IsNull(index)) continue;
      size_t row = index;
      if (parent == SchemaNode::kNoParent) {
        AppendKey(name, &rescued_[row]);
      } else {
        const std::optional<Location> owner = Locate(parent, index);
        if (!owner || values_[parent]->IsNull(index)) continue;
        row = owner->row;
        AppendKey(owner->path + '.' + name, &rescued_[row]);
      }
      AppendJson(values, index, &rescued_[row]);
    }
  }

  void SpellBadRows(std::string* text) {
    text->clear();
    for (Fault& fault : out_->faults) fault.record.begin = fault.row;
    out_->SortFaults();
    for (Fault& fault : out_->faults) {
      RecordSpan& record = out_->rows[fault.row];
      if (record.begin == record.end) {
        record.begin = text->size();
        *text += '{';
        for (int field = 0; field < batch_.num_columns(); ++field) {
          AppendKey(batch_.column_name(field), text);
          AppendJson(*batch_.column(field), fault.row, text);
        }
        record.end = (*text += '}').size();
      }
      fault.record = record;
    }
    out_->text = *text;
  }

  const Binding& binding_;
  const arrow::RecordBatch& batch_;
  ParsedBlock* out_;
  /// For each node that has been converted, the file's values.
  std::vector<ArrayPointer> values_;
  /// For each row, an object that is not closed yet.
  std::vector<std::string> rescued_;
};

class CheckedFile final : public BlockSource {
 public:
  CheckedFile(BatchFile file, Binding binding)
      : file_(std::move(file)), binding_(std::make_shared<Binding>(std::move(binding))) {}

  Result<std::optional<Part>> NextPart() override {
    ARROW_ASSIGN_OR_RAISE(auto part, file_.NextPart());
    if (!part) return std::nullopt;
    return Part{part->offset,
                [binding = binding_, next = std::move(part->next),
                 text = std::string()](ParsedBlock* out) mutable -> Result<bool> {
                  ARROW_ASSIGN_OR_RAISE(const auto batch, next());
                  if (!batch) return false;
                  ARROW_RETURN_NOT_OK(FillBlock(*binding, *batch, &text, out));
                  return true;
                }};
  }

 private:
  BatchFile file_;
  std::shared_ptr<const Binding> binding_;
};

}  // namespace

Status FillBlock(const Binding& binding, const arrow::RecordBatch& batch, std::string* text,
                 ParsedBlock* out) {
  return BlockFiller(binding, batch, out).Fill(text);
}

std::shared_ptr<BlockSource> MakeBlockSource(BatchFile file, Binding binding) {
  return std::make_shared<CheckedFile>(std::move(file), std::move(binding));
}

}  // namespace ingate::columnar
