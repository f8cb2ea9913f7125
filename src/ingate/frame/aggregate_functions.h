// Spark's aggregates in terms of Acero's.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "ingate/frame/acero.h"
#include "ingate/frame/keys.h"
#include "ingate/frame/plan.h"

namespace ingate::frame {

/// One of Acero's aggregates over one expression.
struct Measure {
  Reducer reducer;
  expr::Bound input;
  /// Makes of the expression's values what the reducer takes. Unset if it takes them as they are.
  std::function<Result<ArrayPtr>(const ArrayPtr&)> prepare;
};

struct Aggregation {
  TypePtr type;
  bool nullable = true;
  std::vector<Measure> measures;
  /// Makes the result of what the measures give for some groups.
  std::function<Result<ArrayPtr>(std::span<const ArrayPtr>)> finish;
};

bool IsAggregate(const Expr& expr);
std::vector<std::string> AggregateSignatures();

/// As Spark shows it in a column's name.
Expr AsNamed(const Expr& aggregate);

/// `args` are the call's, bound.
Result<Aggregation> BindAggregate(const Expr& aggregate, std::vector<expr::Bound> args,
                                  const Settings& settings);

}  // namespace ingate::frame
