// A DataFrame is a tree of plans. Columns keep their places from analysis to execution: one that
// nothing reads is simply left empty in each batch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/base/batch.h"
#include "ingate/base/error.h"
#include "ingate/base/options.h"
#include "ingate/expr/bound.h"
#include "ingate/expr/types.h"
#include "ingate/sink/write.h"

namespace ingate::frame {

class Plan;
class Step;
using PlanPtr = std::shared_ptr<const Plan>;
using expr::ArrayPtr;
using expr::TypePtr;

/// With an id that no other has.
expr::Attribute NewAttribute(std::shared_ptr<arrow::Field> field, bool hidden = false);
Expr Refer(const expr::Attribute& attribute);

/// The columns of a plan's batches.
struct Output {
  std::vector<expr::Attribute> attributes;
  /// So many at the end were left out by a projection. As in Spark, filters and sorts still see
  /// them.
  size_t dropped = 0;

  size_t size() const { return attributes.size(); }
  size_t kept() const { return size() - dropped; }
  expr::Scope Scope(const Settings& settings) const {
    return {std::span(attributes).first(kept()), &settings};
  }

  std::vector<int> Visible() const;
  std::shared_ptr<arrow::Schema> VisibleSchema() const;
};

/// What a plan's consumer needs.
struct Demand {
  std::vector<bool> wanted;
  /// Conditions that the consumer will apply, so rows that fail one may be left out.
  std::vector<expr::Bound> filters;
  /// It reads no more rows than this.
  std::optional<int64_t> limit;
};

/// The visible columns.
Demand WholeRows(const Output& output);

/// The expression with each column's place changed, or nothing if one has no new place.
std::optional<expr::Bound> Remap(expr::Bound bound,
                                 const std::function<std::optional<int>(int)>& place);

/// The parts of a condition that AND joins.
std::vector<expr::Bound> Conjuncts(const expr::Bound& condition);

/// What explain shows of one plan.
struct Label {
  std::string name;
  /// A detail without a name follows the plan's name directly.
  OptionList details;
  /// Of its output, where the plan itself knows.
  std::optional<int64_t> bytes;
  std::optional<int64_t> rows;
};

/// "[a, b]".
std::string Bracketed(const std::vector<std::string>& items);
std::string BracketedSql(const std::vector<Expr>& exprs);

/// The rows that DataFrame::Cache keeps: all columns but the dropped ones.
class Cache {
 public:
  using Rows = std::shared_ptr<const std::vector<Batch>>;

  /// Switching it off frees the rows.
  void Enable(bool enabled);
  bool enabled() const;
  Rows rows() const;
  void Fill(Rows rows);

 private:
  mutable std::mutex mutex_;
  bool enabled_ = false;
  Rows rows_;
};

/// Immutable but for its cache, and safe to share among threads.
class Plan {
 public:
  /// Plans are run by recursion.
  static constexpr int kMaxDepth = 1000;
  /// Past this depth, runs of projections and of unions are merged, so that a loop over columns or
  /// files stays shallow. Until then each frame stays in the tree, in case it is cached later.
  static constexpr int kMergeDepth = 32;

  Plan(Output output, std::vector<PlanPtr> inputs);
  virtual ~Plan() = default;

  const Output& output() const { return output_; }
  const std::vector<PlanPtr>& inputs() const { return inputs_; }
  int depth() const { return depth_; }
  Cache& cache() const { return cache_; }

  /// What it needs of each input.
  virtual std::vector<Demand> Ask(const Demand& /*demand*/) const { return {}; }
  virtual Status Produce(const Step& step) const = 0;
  virtual Result<Label> Describe(const Demand& demand) const = 0;

  /// How a write spreads the rows over files.
  virtual sink::FileCount Files() const { return {}; }
  /// The files that this plan itself reads.
  virtual std::vector<std::string> SourcePaths() const { return {}; }

 protected:
  const Plan& input() const { return *inputs_.front(); }

 private:
  Output output_;
  std::vector<PlanPtr> inputs_;
  int depth_ = 1;
  mutable Cache cache_;
};

/// A plan that works on each batch of one input as it comes.
class StreamingPlan : public Plan {
 public:
  StreamingPlan(Output output, const PlanPtr& input) : Plan(std::move(output), {input}) {}

  sink::FileCount Files() const override { return input().Files(); }
};

}  // namespace ingate::frame
