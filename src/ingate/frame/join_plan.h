// A hash join that holds the right side in memory and streams the left, whose order it keeps.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ingate/frame/plan.h"

namespace ingate::frame {

enum class JoinType : uint8_t { kInner, kLeftOuter, kRightOuter, kFullOuter, kLeftSemi, kLeftAnti };

struct JoinCondition {
  /// Pairs of one type that must be equal, each over its own side's columns.
  std::vector<expr::Bound> left_keys;
  std::vector<expr::Bound> right_keys;
  /// For each pair, whether null equals null.
  std::vector<bool> null_safe;
  /// The rest, over the columns of PairedOutput.
  std::vector<expr::Bound> others;
  std::string sql;
};

/// The left's columns and then the right's, without the dropped ones.
Output PairedOutput(const Output& left, const Output& right);

/// If the plan is an inner join whose keys have this id on both sides, the left one's place.
std::optional<int> FindSharedKey(const Plan& plan, int64_t id);

PlanPtr MakeJoin(const PlanPtr& left, const PlanPtr& right, JoinType type, JoinCondition condition);

}  // namespace ingate::frame
