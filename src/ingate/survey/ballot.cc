#include "ingate/survey/ballot.h"

namespace ingate {

void Ballot::Add(int32_t column, ReadingSet fitting, std::string_view value, int64_t line) {
  if (fitting == 0) return;
  Votes& votes = columns_[column][fitting];
  if (votes.count++ == 0) votes = {1, line, std::string(value)};
}

void Ballot::Add(int32_t column, ReadingSet fitting, const Votes& more) {
  Votes& votes = columns_[column][fitting];
  if (votes.count == 0 || more.line < votes.line) votes = {votes.count, more.line, more.example};
  votes.count += more.count;
}

void Ballot::Add(const Ballot& later, int64_t first_line) {
  for (const auto& [column, column_votes] : later.columns_) {
    for (const auto& [fitting, more] : column_votes) {
      Votes& votes = columns_[column][fitting];
      if (votes.count == 0) votes = {0, first_line + more.line, more.example};
      votes.count += more.count;
    }
  }
}

const Ballot::ColumnVotes& Ballot::Of(int32_t column) const {
  static const ColumnVotes kNone;
  const auto found = columns_.find(column);
  return found == columns_.end() ? kNone : found->second;
}

Ballot Ballot::Extrapolate(std::span<const Reading> chosen,
                           std::span<const int64_t> accepted) const {
  Ballot estimate = *this;
  for (auto& [column, column_votes] : estimate.columns_) {
    const ReadingSet accepting = SetOf(chosen[column]);
    std::erase_if(column_votes, [&](const auto& entry) { return (entry.first & accepting) == 0; });
    int64_t sampled = 0;
    for (const auto& [fitting, votes] : column_votes) sampled += votes.count;
    for (auto& [fitting, votes] : column_votes) {
      if (votes.count < kMoreThanStrays || accepted[column] < sampled) continue;
      votes.count = votes.count * accepted[column] / sampled;
    }
  }
  return estimate;
}

std::optional<int32_t> Ballot::TellsApart(std::span<const Reading> one,
                                          std::span<const Reading> other,
                                          std::span<const Question> questions) const {
  constexpr ReadingSet kNoMark = SetOf(kPoint) | SetOf(kComma);
  for (const auto& [column, column_votes] : columns_) {
    if (one[column] == other[column]) continue;
    const ReadingSet both = SetOf(one[column]) | SetOf(other[column]);
    const bool other_mark = (one[column] >= kComma) != (other[column] >= kComma);
    for (const auto& [fitting, votes] : column_votes) {
      if ((fitting & both) == 0 || (fitting & kNoInteger) != 0) continue;
      const bool two_values = questions[column] == Question::kDate
                                  ? (fitting & kTwoDates) != 0
                                  : other_mark && (fitting & kNoMark) != kNoMark;
      const bool groups_differ =
          questions[column] == Question::kInteger && (fitting & kNoMark) != kNoMark;
      if ((fitting & both) != both || two_values || groups_differ) return column;
    }
  }
  return std::nullopt;
}

}  // namespace ingate
