#include "ingate/expr/evaluate.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/array/data.h>

#include "ingate/expr/columns.h"

namespace ingate::expr {
namespace {

// Spark's divisions start from the right, so they are not among these.
bool StopsAtNull(const Bound& call) {
  constexpr auto kOperators =
      std::to_array<std::string_view>({"+", "-", "*", "=", "!=", "<", "<=", ">", ">="});
  return call.args.size() == 2 && std::ranges::find(kOperators, call.function) != kOperators.end();
}

class Eager : public Kernel {
 public:
  Eager(Compute compute, Traits traits) : Kernel(traits), compute_(std::move(compute)) {}

  Result<Column> Run(const Bound& call, const Batch& batch, const Moment& moment) const override {
    std::vector<Column> args(call.args.size());
    for (size_t i = 0; i < args.size(); ++i) {
      ARROW_ASSIGN_OR_RAISE(args[i], i == 1 && StopsAtNull(call)
                                         ? EvaluateRightOf(args[0], call.args[i], batch, moment)
                                         : Evaluate(call.args[i], batch, moment));
    }
    const bool constant = !traits().random && std::ranges::all_of(args, &Column::constant);
    ARROW_ASSIGN_OR_RAISE(ArrayPtr data,
                          compute_({constant ? 1 : batch.rows, args, call.type, moment}));
    return Column{std::move(data), constant};
  }

 private:
  Compute compute_;
};

class Lazy : public Kernel {
 public:
  Lazy(LazyRun run, Traits traits) : Kernel(traits), run_(std::move(run)) {}

  Result<Column> Run(const Bound& call, const Batch& batch, const Moment& moment) const override {
    return run_(call, batch, moment);
  }

 private:
  LazyRun run_;
};

bool IsEager(const Bound& bound) {
  return (!bound.kernel || dynamic_cast<const Eager*>(bound.kernel.get()) != nullptr) &&
         std::ranges::all_of(bound.args, IsEager);
}

// How deep the operators are nested that may try their right side twice.
int RetryDepth(const Bound& bound) {
  int depth = 0;
  for (size_t i = 0; i < bound.args.size(); ++i) {
    const bool retries = i == 1 && bound.args[i].kernel && StopsAtNull(bound);
    depth = std::max(depth, RetryDepth(bound.args[i]) + (retries ? 1 : 0));
  }
  return depth;
}

}  // namespace

std::shared_ptr<const Kernel> EagerKernel(Compute compute, Traits traits) {
  return std::make_shared<Eager>(std::move(compute), traits);
}

std::shared_ptr<const Kernel> LazyKernel(LazyRun run, Traits traits) {
  return std::make_shared<Lazy>(std::move(run), traits);
}

bool CanFail(const Bound& bound) {
  return bound.kernel &&
         (bound.kernel->traits().can_fail || std::ranges::any_of(bound.args, CanFail));
}

Result<Column> EvaluateRightOf(const Column& left, const Bound& right, const Batch& batch,
                               const Moment& moment) {
  if (!right.kernel || left.data->GetNullCount() == 0 || !CanFail(right)) {
    return Evaluate(right, batch, moment);
  }
  return EvaluateWhere(right, batch, Mask::Valid(left, batch.rows).bits(), moment);
}

Bound ColumnAt(int index, TypePtr type, bool nullable) {
  return {.type = std::move(type), .nullable = nullable, .column = index};
}

void MarkColumns(const Bound& bound, std::vector<bool>* read) {
  if (bound.column) (*read)[*bound.column] = true;
  for (const Bound& arg : bound.args) MarkColumns(arg, read);
}

Result<Column> Evaluate(const Bound& bound, const Batch& batch, const Moment& moment) {
  Column result{bound.constant, true};
  if (bound.column) {
    result = batch.columns[*bound.column];
  } else if (bound.kernel && batch.rows == 0) {
    ARROW_ASSIGN_OR_RAISE(result.data, NullArray(bound.type, 0));
    result.constant = false;
  } else if (bound.kernel) {
    ARROW_ASSIGN_OR_RAISE(result, bound.kernel->Run(bound, batch, moment));
  }
  result.data = Relabel(result.data, bound.type);
  return result;
}

Result<Column> EvaluateWhere(const Bound& bound, const Batch& batch, const uint8_t* wanted,
                             const Moment& moment) {
  if (!bound.kernel) return Evaluate(bound, batch, moment);
  const Mask rows(batch.rows, wanted);
  const int64_t count = rows.Count();
  if (count == 0) return Column{NullOf(bound.type).constant, true};

  // Picking out rows and spreading the results costs more than most functions, so all rows are
  // tried first. Not where that would try twice at each level of a nested condition.
  const bool dense = count > batch.rows / 16;
  if (count == batch.rows || (dense && !CanFail(bound))) return Evaluate(bound, batch, moment);
  if (dense && IsEager(bound) && RetryDepth(bound) < 3) {
    if (Result<Column> all = Evaluate(bound, batch, moment); all.ok()) return all;
  }
  std::vector<bool> read(batch.columns.size());
  MarkColumns(bound, &read);
  ARROW_ASSIGN_OR_RAISE(const Batch part, KeepRows(batch, rows, read));
  ARROW_ASSIGN_OR_RAISE(Column result, Evaluate(bound, part, moment));
  if (result.constant) return result;
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr spread, Spread(result.data, rows));
  return Column{Relabel(spread, bound.type)};
}

}  // namespace ingate::expr
