// A file's values vote on how each column is written.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/survey/readings.h"

namespace ingate {

/// The values of a column that fit the same readings, and the first of them.
struct Votes {
  int64_t count = 0;
  int64_t line = 0;
  std::string example;
};

class Ballot {
 public:
  using ColumnVotes = std::map<ReadingSet, Votes>;

  /// Fewer values than this may be strays, which say nothing of the rest.
  static constexpr int64_t kMoreThanStrays = 8;

  /// A value that fits no reading has no vote.
  void Add(int32_t column, ReadingSet fitting, std::string_view value, int64_t line);

  /// Adds the votes of many values, from any place.
  void Add(int32_t column, ReadingSet fitting, const Votes& more);

  /// Adds later votes, whose lines count from `first_line`.
  void Add(const Ballot& later, int64_t first_line);

  bool empty() const { return columns_.empty(); }
  const ColumnVotes& Of(int32_t column) const;

  /// From a sample, the likely votes of all the values that `chosen` accepted, of which `accepted`
  /// has the count for each column.
  Ballot Extrapolate(std::span<const Reading> chosen, std::span<const int64_t> accepted) const;

  /// The first column with a value that only one choice accepts, or that the two read differently.
  std::optional<int32_t> TellsApart(std::span<const Reading> one, std::span<const Reading> other,
                                    std::span<const Question> questions) const;

 private:
  std::map<int32_t, ColumnVotes> columns_;
};

}  // namespace ingate
