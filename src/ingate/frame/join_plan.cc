#include "ingate/frame/join_plan.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <numeric>
#include <utility>

#include <arrow/array/data.h>

#include "ingate/frame/batches.h"
#include "ingate/frame/key_numbers.h"
#include "ingate/frame/keys.h"
#include "ingate/frame/step.h"
#include "ingate/record/modes.h"

namespace ingate::frame {
namespace {

constexpr int64_t kNone = -1;

bool KeepsLeft(JoinType type) {
  return type == JoinType::kLeftOuter || type == JoinType::kFullOuter;
}
bool KeepsRight(JoinType type) {
  return type == JoinType::kRightOuter || type == JoinType::kFullOuter;
}
bool IsSieve(JoinType type) { return type == JoinType::kLeftSemi || type == JoinType::kLeftAnti; }

// The right side, with its rows listed by key.
class HashTable {
 public:
  HashTable(KeyNumbers numbers, const JoinCondition& condition)
      : condition_(condition), numbers_(std::move(numbers)) {}

  const RowStore& store() const { return store_; }

  Status Add(Batch batch, const std::vector<ArrayPtr>& keys) {
    ARROW_ASSIGN_OR_RAISE(const std::vector<int64_t> added, numbers_.Add(keys, batch.rows));
    rows_.insert(rows_.end(), added.begin(), added.end());
    store_.Append(std::move(batch));
    return Status::OK();
  }

  Status Seal() {
    const std::vector<int64_t> key_of_row = rows_;
    starts_.assign(numbers_.size() + 1, 0);
    for (const int64_t key : key_of_row) ++starts_[key];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (auto row = std::ssize(rows_); row-- > 0;) rows_[--starts_[key_of_row[row]]] = row;
    return store_.Seal();
  }

  /// For each row of the left side's batch, the rows with equal keys. Any thread may call it.
  Result<std::vector<std::span<const int64_t>>> Find(const Batch& left,
                                                     const expr::Moment& moment) {
    std::vector<std::span<const int64_t>> found(left.rows);
    if (rows_.empty()) return found;
    ARROW_ASSIGN_OR_RAISE(const auto keys, EvaluateKeys(condition_.left_keys, left, moment));
    std::unique_lock lock(mutex_);
    ARROW_ASSIGN_OR_RAISE(std::vector<int64_t> numbers, numbers_.Find(keys, left.rows));
    lock.unlock();
    for (size_t i = 0; i < keys.size(); ++i) {
      if (condition_.null_safe[i] || keys[i]->GetNullCount() == 0) continue;
      for (int64_t row = 0; row < left.rows; ++row) {
        if (keys[i]->IsNull(row)) numbers[row] = KeyNumbers::kUnknown;
      }
    }
    for (int64_t row = 0; row < left.rows; ++row) {
      const int64_t key = numbers[row];
      if (key == KeyNumbers::kUnknown) continue;
      found[row] = {rows_.begin() + starts_[key], rows_.begin() + starts_[key + 1]};
    }
    return found;
  }

 private:
  const JoinCondition& condition_;
  std::mutex mutex_;
  KeyNumbers numbers_;
  RowStore store_;
  // The key of each row; once sealed, the rows in the order of their keys.
  std::vector<int64_t> rows_;
  std::vector<int64_t> starts_;
};

struct Pairs {
  std::vector<int64_t> left;
  std::vector<int64_t> right;

  void Add(int64_t left_row, int64_t right_row) {
    left.push_back(left_row);
    right.push_back(right_row);
  }
};

// One run of the join.
class Joiner {
 public:
  using Matches = std::vector<std::span<const int64_t>>;
  using TakePairs = std::function<Status(Pairs)>;

  Joiner(const Step& step, const Plan& plan, JoinType type, const JoinCondition& condition,
         HashTable* table)
      : step_(step),
        type_(type),
        condition_(condition),
        table_(table),
        paired_(PairedOutput(plan.inputs()[0]->output(), plan.inputs()[1]->output())),
        left_width_(plan.inputs()[0]->output().kept()),
        wanted_(step.demand().wanted),
        tested_(paired_.size()),
        right_matched_(KeepsRight(type) ? table->store().rows() : 0) {
    wanted_.resize(paired_.size());
    for (const expr::Bound& other : condition.others) expr::MarkColumns(other, &tested_);
  }

  Result<Turn> Probe(Batch left) {
    ARROW_ASSIGN_OR_RAISE(Matches matches, table_->Find(left, step_.moment()));
    size_t candidates = 0;
    for (auto& rows : matches) {
      if (IsSieve(type_) && condition_.others.empty() && !rows.empty()) rows = rows.first(1);
      candidates += rows.size();
    }
    // Many pairs are passed on in parts, and the right side's marks are shared: both need the turn.
    if (candidates > static_cast<size_t>(std::max(left.rows, kBatchRows)) || KeepsRight(type_)) {
      return [this, left = std::move(left), matches = std::move(matches)] {
        return Match(left, matches, kBatchRows,
                     [&](Pairs pairs) { return Deliver(&left, std::move(pairs)); });
      };
    }
    Batch out;
    ARROW_RETURN_NOT_OK(Match(left, matches, SIZE_MAX, [&](Pairs pairs) {
      return Build(&left, std::move(pairs), wanted_).Value(&out);
    }));
    out.columns.resize(step_.demand().wanted.size());
    return step_.Pass(std::move(out));
  }

  Status DeliverUnmatchedRight() {
    Pairs pairs;
    for (int64_t row = 0; row < std::ssize(right_matched_); ++row) {
      if (!right_matched_[row]) pairs.Add(kNone, row);
      if (std::ssize(pairs.left) == kBatchRows) {
        ARROW_RETURN_NOT_OK(Deliver(nullptr, std::exchange(pairs, {})));
      }
    }
    return Deliver(nullptr, std::move(pairs));
  }

 private:
  Status Deliver(const Batch* left, Pairs pairs) const {
    ARROW_ASSIGN_OR_RAISE(Batch out, Build(left, std::move(pairs), wanted_));
    out.columns.resize(step_.demand().wanted.size());
    return step_.DeliverPart(std::move(out));
  }

  // Gives the result's pairs in the left side's order, from at most `most` candidates at a time.
  Status Match(const Batch& left, const Matches& matches, size_t most, const TakePairs& take) {
    Pairs candidates;
    // The left rows before this one are settled.
    int64_t next = 0;
    const auto flush = [&](int64_t complete) {
      ARROW_ASSIGN_OR_RAISE(const Pairs passed, Test(left, std::exchange(candidates, {})));
      Pairs result;
      const auto unmatched_before = [&](int64_t row) {
        for (; next < row; ++next) {
          if (KeepsLeft(type_) || type_ == JoinType::kLeftAnti) result.Add(next, kNone);
        }
      };
      for (size_t i = 0; i < passed.left.size(); ++i) {
        const int64_t row = passed.left[i];
        unmatched_before(row);
        if (IsSieve(type_) ? type_ == JoinType::kLeftSemi && row == next : true) {
          result.Add(row, passed.right[i]);
        }
        if (KeepsRight(type_)) right_matched_[passed.right[i]] = true;
        next = row + 1;
      }
      unmatched_before(complete);
      return take(std::move(result));
    };
    for (int64_t row = 0; row < left.rows; ++row) {
      for (const int64_t right_row : matches[row]) {
        candidates.Add(row, right_row);
        if (candidates.left.size() == most) ARROW_RETURN_NOT_OK(flush(row));
      }
    }
    return flush(left.rows);
  }

  // The pairs that meet the rest of the condition.
  Result<Pairs> Test(const Batch& left, Pairs pairs) const {
    for (const expr::Bound& other : condition_.others) {
      if (pairs.left.empty()) break;
      ARROW_ASSIGN_OR_RAISE(Batch batch, Build(&left, pairs, tested_));
      batch.columns.push_back({Sequence(0, 1, batch.rows)});
      std::vector<bool> only_numbers(batch.columns.size());
      only_numbers.back() = true;
      ARROW_ASSIGN_OR_RAISE(batch, expr::Filter(other, batch, only_numbers, step_.moment()));
      Pairs passed;
      for (int64_t i = 0; i < batch.rows; ++i) {
        const int64_t number = batch.columns.back().data->GetValues<int64_t>(1)[i];
        passed.Add(pairs.left[number], pairs.right[number]);
      }
      pairs = std::move(passed);
    }
    return pairs;
  }

  // Without `left`, or without any right rows, that side is all nulls.
  Result<Batch> Build(const Batch* left, Pairs pairs, const std::vector<bool>& wanted) const {
    Batch out{std::ssize(pairs.left)};
    if (out.rows == 0) return out;
    const auto middle = wanted.begin() + static_cast<ptrdiff_t>(left_width_);
    if (left != nullptr) {
      Batch kept = Only(*left, {wanted.begin(), middle});
      const bool all_once =
          out.rows == left->rows && std::ranges::adjacent_find(pairs.left) == pairs.left.end();
      ARROW_ASSIGN_OR_RAISE(const ArrayPtr indices, ToIndices(std::move(pairs.left)));
      ARROW_ASSIGN_OR_RAISE(out, all_once ? std::move(kept) : Take(kept, indices));
    }
    out.columns.resize(left_width_);
    if (table_->store().rows() > 0) {
      ARROW_ASSIGN_OR_RAISE(const Batch right, table_->store().Gather(std::move(pairs.right),
                                                                      {{middle, wanted.end()}}));
      out.columns.insert(out.columns.end(), right.columns.begin(), right.columns.end());
    }
    out.columns.resize(wanted.size());
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (!wanted[i] || out.columns[i].data) continue;
      ARROW_ASSIGN_OR_RAISE(out.columns[i], NullColumn(paired_.attributes[i].field->type()));
    }
    return out;
  }

  const Step& step_;
  JoinType type_;
  const JoinCondition& condition_;
  HashTable* table_;
  Output paired_;
  size_t left_width_;
  // Both are over the paired columns.
  std::vector<bool> wanted_;
  std::vector<bool> tested_;
  std::vector<bool> right_matched_;
};

class JoinPlan final : public Plan {
 public:
  JoinPlan(Output output, std::vector<PlanPtr> inputs, JoinType type, JoinCondition condition)
      : Plan(std::move(output), std::move(inputs)), type_(type), condition_(std::move(condition)) {}

  std::vector<Demand> Ask(const Demand& demand) const override {
    const Output& left = inputs()[0]->output();
    const Output& right = inputs()[1]->output();
    std::vector<bool> paired = demand.wanted;
    paired.resize(left.kept() + right.kept());
    for (const expr::Bound& other : condition_.others) expr::MarkColumns(other, &paired);
    const auto middle = paired.begin() + static_cast<ptrdiff_t>(left.kept());
    std::vector<Demand> asked = {{{paired.begin(), middle}}, {{middle, paired.end()}}};
    asked[0].wanted.resize(left.size());
    asked[1].wanted.resize(right.size());
    for (const expr::Bound& key : condition_.left_keys) expr::MarkColumns(key, &asked[0].wanted);
    for (const expr::Bound& key : condition_.right_keys) expr::MarkColumns(key, &asked[1].wanted);
    // Leaving out a left row would make a right row unmatched.
    if (KeepsRight(type_)) return asked;
    const auto on_left = [&](int column) {
      return std::cmp_less(column, left.kept()) ? std::optional(column) : std::nullopt;
    };
    for (const expr::Bound& filter : demand.filters) {
      if (auto moved = Remap(filter, on_left)) asked[0].filters.push_back(std::move(*moved));
    }
    return asked;
  }

  Status Produce(const Step& step) const override {
    ARROW_ASSIGN_OR_RAISE(KeyNumbers numbers, KeyNumbers::Make(condition_.right_keys));
    HashTable table(std::move(numbers), condition_);
    ARROW_RETURN_NOT_OK(step.Pull(1, [&](Batch batch) -> Result<Turn> {
      ARROW_ASSIGN_OR_RAISE(auto keys, EvaluateKeys(condition_.right_keys, batch, step.moment()));
      return [&table, rows = Only(std::move(batch), step.asked(1).wanted), keys = std::move(keys)] {
        return table.Add(rows, keys);
      };
    }));
    ARROW_RETURN_NOT_OK(table.Seal());
    Joiner joiner(step, *this, type_, condition_, &table);
    ARROW_RETURN_NOT_OK(step.Pull(0, [&](Batch batch) { return joiner.Probe(std::move(batch)); }));
    return joiner.DeliverUnmatchedRight();
  }

  Result<Label> Describe(const Demand& /*demand*/) const override {
    constexpr std::array kTypes = {"Inner",     "LeftOuter", "RightOuter",
                                   "FullOuter", "LeftSemi",  "LeftAnti"};
    Label label{condition_.left_keys.empty() ? "NestedLoopJoin" : "HashJoin",
                {{"", kTypes[static_cast<size_t>(type_)]}}};
    if (!condition_.sql.empty()) label.details.emplace_back("Condition", condition_.sql);
    return label;
  }

  std::optional<int> FindSharedKey(int64_t id) const {
    const auto has_id = [&](size_t side, const expr::Bound& key) {
      return key.column && inputs()[side]->output().attributes[*key.column].id == id;
    };
    for (size_t i = 0; type_ == JoinType::kInner && i < condition_.left_keys.size(); ++i) {
      const expr::Bound& left = condition_.left_keys[i];
      if (has_id(0, left) && has_id(1, condition_.right_keys[i])) return left.column;
    }
    return std::nullopt;
  }

 private:
  JoinType type_;
  JoinCondition condition_;
};

}  // namespace

Output PairedOutput(const Output& left, const Output& right) {
  Output paired;
  for (const Output* side : {&left, &right}) {
    const auto kept = std::span(side->attributes).first(side->kept());
    paired.attributes.insert(paired.attributes.end(), kept.begin(), kept.end());
  }
  return paired;
}

std::optional<int> FindSharedKey(const Plan& plan, int64_t id) {
  const auto* join = dynamic_cast<const JoinPlan*>(&plan);
  return join != nullptr ? join->FindSharedKey(id) : std::nullopt;
}

PlanPtr MakeJoin(const PlanPtr& left, const PlanPtr& right, JoinType type,
                 JoinCondition condition) {
  Output output = PairedOutput(left->output(), IsSieve(type) ? Output() : right->output());
  for (size_t i = 0; i < output.size(); ++i) {
    auto& field = output.attributes[i].field;
    const bool may_lack = i < left->output().kept() ? KeepsRight(type) : KeepsLeft(type);
    if (may_lack) field = field->WithNullable(true);
  }
  return std::make_shared<JoinPlan>(std::move(output), std::vector{left, right}, type,
                                    std::move(condition));
}

}  // namespace ingate::frame
