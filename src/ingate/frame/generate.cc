// explode and its kin: a row for each element of an array or a map.
#include <algorithm>
#include <array>
#include <utility>

#include <arrow/array/array_nested.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/function.h"
#include "ingate/frame/batches.h"
#include "ingate/frame/operators.h"
#include "ingate/frame/step.h"

namespace ingate::frame {
namespace {

struct Generator {
  std::string_view name;
  /// An empty or null collection gives one row of nulls.
  bool outer = false;
  bool positions = false;
  /// Each field of the elements is a column.
  bool inlines = false;
};

constexpr std::array<Generator, 6> kGenerators = {{
    {.name = "explode"},
    {.name = "explode_outer", .outer = true},
    {.name = "posexplode", .positions = true},
    {.name = "posexplode_outer", .outer = true, .positions = true},
    {.name = "inline", .inlines = true},
    {.name = "inline_outer", .outer = true, .inlines = true},
}};

const Generator* Find(const Expr& expr) {
  const auto* found = std::ranges::find(kGenerators, expr->name, &Generator::name);
  return expr->kind == Expr::Kind::kCall && found != kGenerators.end() ? found : nullptr;
}

// For each new row: the input's row, the element and its position, or -1 for none.
struct Pairs {
  std::vector<int64_t> rows;
  std::vector<int64_t> elements;
  std::vector<int32_t> positions;

  void Add(int64_t row, int64_t element, int32_t position) {
    rows.push_back(row);
    elements.push_back(element);
    positions.push_back(position);
  }
};

class GeneratePlan final : public StreamingPlan {
 public:
  GeneratePlan(Output output, const PlanPtr& input, const Generator& generator, expr::Bound source,
               Expr written)
      : StreamingPlan(std::move(output), input),
        generator_(generator),
        source_(std::move(source)),
        written_(std::move(written)) {}

  std::vector<Demand> Ask(const Demand& demand) const override {
    Demand asked{Passed(demand)};
    expr::MarkColumns(source_, &asked.wanted);
    return {std::move(asked)};
  }

  Status Produce(const Step& step) const override {
    const std::vector<bool> passed = Passed(step.demand());
    return step.Pull(0, [&](Batch batch) -> Result<Turn> {
      ARROW_ASSIGN_OR_RAISE(const auto values, EvaluateAll({&source_, 1}, batch, step.moment()));
      const ArrayPtr& lists = values[0];
      batch = Only(std::move(batch), passed);
      // Long lists repeat the other columns many times, so they are passed on in parts.
      if (lists->child_data[0]->length <= kBatchRows) {
        Batch out;
        ARROW_RETURN_NOT_OK(Explode(batch, *lists, INT64_MAX, [&](Batch part) {
          out = Only(std::move(part), step.demand().wanted);
          return Status::OK();
        }));
        return step.Pass(std::move(out));
      }
      return [this, &step, batch = std::move(batch), lists] {
        return Explode(batch, *lists, kBatchRows, [&](Batch part) {
          return step.DeliverPart(Only(std::move(part), step.demand().wanted));
        });
      };
    });
  }

  Result<Label> Describe(const Demand& /*demand*/) const override {
    return Label{"Generate", {{"", ToSql(written_)}}};
  }

 private:
  std::vector<bool> Passed(const Demand& demand) const {
    return {demand.wanted.end() - std::ssize(input().output().attributes), demand.wanted.end()};
  }

  Status Explode(const Batch& batch, const arrow::ArrayData& lists, int64_t most_rows,
                 const std::function<Status(Batch)>& take) const {
    Pairs pairs;
    const auto flush = [&](int64_t at_least) {
      if (std::ssize(pairs.rows) < at_least) return Status::OK();
      ARROW_ASSIGN_OR_RAISE(Batch part, Build(batch, lists, std::exchange(pairs, {})));
      return take(std::move(part));
    };
    const auto* offsets = lists.GetValues<int32_t>(1);
    for (int64_t row = 0; row < batch.rows; ++row) {
      const int32_t size = lists.IsValid(row) ? offsets[row + 1] - offsets[row] : 0;
      if (size == 0 && generator_.outer) pairs.Add(row, -1, 0);
      for (int32_t i = 0; i < size; ++i) {
        pairs.Add(row, offsets[row] + i, i);
        if (std::ssize(pairs.rows) >= most_rows) ARROW_RETURN_NOT_OK(flush(most_rows));
      }
    }
    return flush(1);
  }

  Result<Batch> Build(const Batch& batch, const arrow::ArrayData& lists, Pairs pairs) const {
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr rows, ToIndices(std::move(pairs.rows)));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr indices, ToIndices(std::move(pairs.elements)));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr elements, Take(lists.child_data[0], indices));
    std::vector<Column> columns;
    if (generator_.positions) {
      columns.push_back({arrow::ArrayData::Make(
          arrow::int32(), rows->length,
          {indices->buffers[0], arrow::Buffer::FromVector(std::move(pairs.positions))})});
    }
    if (generator_.inlines || lists.type->id() == arrow::Type::MAP) {
      ARROW_ASSIGN_OR_RAISE(const auto fields, arrow::StructArray(elements).Flatten());
      for (const auto& field : fields) columns.push_back({field->data()});
    } else {
      columns.push_back({elements});
    }
    ARROW_ASSIGN_OR_RAISE(Batch out, Take(batch, rows));
    out.columns.insert(out.columns.begin(), columns.begin(), columns.end());
    return out;
  }

  Generator generator_;
  expr::Bound source_;
  Expr written_;
};

Result<arrow::FieldVector> FieldsOf(const Generator& generator, expr::Call& call) {
  if (call.size() != 1) return call.WrongCount("1");
  const arrow::DataType& type = *call.type(0);
  const bool is_map = type.id() == arrow::Type::MAP;
  const bool is_list = type.id() == arrow::Type::LIST;
  if (generator.inlines && !(is_list && type.field(0)->type()->id() == arrow::Type::STRUCT)) {
    return call.WrongType(0, "an ARRAY of STRUCT");
  }
  if (!is_list && !is_map) return call.WrongType(0, "an ARRAY or a MAP");
  const auto& element = type.field(0);
  arrow::FieldVector fields = is_map || generator.inlines
                                  ? element->type()->fields()
                                  : arrow::FieldVector{element->WithName("col")};
  if (is_map) fields = {fields[0]->WithName("key"), fields[1]->WithName("value")};
  if (generator.positions)
    fields.insert(fields.begin(), arrow::field("pos", arrow::int32(), false));
  if (generator.outer || (generator.inlines && element->nullable())) {
    for (auto& field : fields) field = field->WithNullable(true);
  }
  return fields;
}

}  // namespace

bool IsGenerator(const Expr& expr) { return Find(expr) != nullptr; }

std::vector<std::string> GeneratorSignatures() {
  std::vector<std::string> signatures;
  signatures.reserve(kGenerators.size());
  for (const Generator& each : kGenerators) signatures.push_back(fmt::format("{}(col)", each.name));
  return signatures;
}

Result<Generated> Generate(const PlanPtr& input, const Expr& generator, const Names& aliases,
                           const Settings& settings) {
  ARROW_ASSIGN_OR_RAISE(std::vector<expr::Bound> args,
                        BindAll(generator->args, input->output(), settings));
  expr::Call call(generator, generator->name, std::move(args), settings);
  ARROW_ASSIGN_OR_RAISE(const arrow::FieldVector fields, FieldsOf(*Find(generator), call));
  if (!aliases.empty() && aliases.size() != fields.size()) {
    return UsageError(
        "UDTF_ALIAS_NUMBER_MISMATCH",
        fmt::format("{} gives {}, but has {}.", Printable(ToSql(generator)),
                    Counted(std::ssize(fields), "column"), Counted(std::ssize(aliases), "name")));
  }
  Output output = input->output();
  std::vector<expr::Attribute> added;
  added.reserve(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    added.push_back(
        NewAttribute(aliases.empty() ? fields[i] : fields[i]->WithName(aliases[i]), true));
  }
  output.attributes.insert(output.attributes.begin(), added.begin(), added.end());
  return Generated{std::make_shared<GeneratePlan>(std::move(output), input, *Find(generator),
                                                  std::move(call.args[0]), generator),
                   static_cast<int>(fields.size())};
}

}  // namespace ingate::frame
