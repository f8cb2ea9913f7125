// Where rows come from: files, memory, or counting.
#include <algorithm>
#include <utility>

#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <fmt/core.h>

#include "ingate/frame/batches.h"
#include "ingate/frame/operators.h"
#include "ingate/frame/step.h"

namespace ingate::frame {
namespace {

Output OutputOf(const arrow::FieldVector& fields) {
  Output output;
  for (const auto& field : fields) output.attributes.push_back(NewAttribute(field));
  return output;
}

std::string WantedNames(const Output& output, const Demand& demand) {
  std::vector<std::string> names;
  for (size_t i = 0; i < output.size(); ++i) {
    if (demand.wanted[i]) names.push_back(output.attributes[i].field->name());
  }
  return Bracketed(names);
}

class ScanPlan final : public Plan {
 public:
  ScanPlan(Output output, std::shared_ptr<const source::Relation> relation)
      : Plan(std::move(output), {}), relation_(std::move(relation)) {}

  Status Produce(const Step& step) const override {
    source::ScanCounts counts;
    Stage stage([&](Batch batch) { return step.Pass(std::move(batch)); }, step.sink());
    Status status = relation_->Scan({step.demand().wanted, step.demand().filters, step.moment()},
                                    step.runtime(), &stage, &counts);
    if (step.tally() != nullptr) step.tally()->scan = counts;
    return status;
  }

  Result<Label> Describe(const Demand& demand) const override {
    ARROW_ASSIGN_OR_RAISE(const source::Description scan,
                          relation_->Describe({demand.wanted, demand.filters, Action({}).moment}));
    return Label{.name = "FileScan " + scan.format,
                 .details = {{"", WantedNames(output(), demand)},
                             {"Location", scan.location},
                             {"Files", std::to_string(scan.files)},
                             {"PartitionFilters", Bracketed(scan.partition_filters)},
                             {"PushedFilters", Bracketed(scan.pushed_filters)},
                             {"ReadSchema", scan.read_schema}},
                 .bytes = scan.bytes};
  }

  std::vector<std::string> SourcePaths() const override { return relation_->Files(); }

 private:
  std::shared_ptr<const source::Relation> relation_;
};

class LocalPlan final : public Plan {
 public:
  LocalPlan(Output output, std::vector<Batch> batches)
      : Plan(std::move(output), {}), batches_(std::move(batches)) {}

  Status Produce(const Step& step) const override {
    return step.Emit(batches_.size(),
                     [&](size_t i) { return Only(batches_[i], step.demand().wanted); });
  }

  Result<Label> Describe(const Demand& demand) const override {
    Label label{"LocalTableScan", {{"", WantedNames(output(), demand)}}, 0, 0};
    for (const Batch& batch : batches_) {
      *label.bytes += BytesOf(Only(batch, demand.wanted));
      *label.rows += batch.rows;
    }
    return label;
  }

 private:
  std::vector<Batch> batches_;
};

class RangePlan final : public Plan {
 public:
  RangePlan(int64_t start, int64_t step, int64_t rows)
      : Plan(OutputOf({arrow::field("id", arrow::int64(), false)}), {}),
        start_(start),
        step_(step),
        rows_(rows) {}

  Status Produce(const Step& step) const override {
    return step.Emit((rows_ + kBatchRows - 1) / kBatchRows, [&](size_t i) {
      const int64_t first = static_cast<int64_t>(i) * kBatchRows;
      const int64_t rows = std::min(kBatchRows, rows_ - first);
      const auto value = static_cast<int64_t>(start_ + static_cast<uint64_t>(first) * step_);
      return Batch{rows, {{step.demand().wanted[0] ? Sequence(value, step_, rows) : nullptr}}};
    });
  }

  Result<Label> Describe(const Demand& /*demand*/) const override {
    return Label{
        "Range", {{"", fmt::format("(start={}, step={})", start_, step_)}}, rows_ * 8, rows_};
  }

 private:
  int64_t start_;
  int64_t step_;
  int64_t rows_;
};

}  // namespace

PlanPtr Scan(std::shared_ptr<const source::Relation> relation) {
  Output output = OutputOf(relation->schema()->fields());
  output.attributes.push_back(NewAttribute(source::Relation::MetadataField(), true));
  return std::make_shared<ScanPlan>(std::move(output), std::move(relation));
}

Result<PlanPtr> Local(const arrow::Table& table) {
  std::vector<Batch> batches;
  arrow::TableBatchReader reader(table);
  reader.set_chunksize(kBatchRows);
  for (const auto& next : reader) {
    ARROW_ASSIGN_OR_RAISE(const auto rows, next);
    Batch& batch = batches.emplace_back(Batch{rows->num_rows()});
    for (const ArrayPtr& data : rows->column_data()) batch.columns.push_back({data});
  }
  return std::make_shared<LocalPlan>(OutputOf(table.schema()->fields()), std::move(batches));
}

Result<PlanPtr> Range(int64_t start, int64_t end, int64_t step) {
  constexpr int64_t kMostRows = int64_t{1} << 59;
  if (step == 0) return UsageError("INVALID_PARAMETER_VALUE", "The step of a range cannot be 0.");
  const __int128_t span = __int128_t{end} - start + step + (step > 0 ? -1 : 1);
  const auto rows = static_cast<int64_t>(std::clamp<__int128_t>(span / step, 0, kMostRows));
  return std::make_shared<RangePlan>(start, step, rows);
}

}  // namespace ingate::frame
