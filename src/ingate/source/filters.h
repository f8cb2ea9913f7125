// What a scan can tell from the conditions that its caller will apply.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "ingate/columnar/batch_file.h"
#include "ingate/expr/bound.h"
#include "ingate/source/dataset.h"

namespace ingate::source {

/// Safe to share among threads.
class Filters {
 public:
  /// Gives the statistics of a data column.
  using Statistics = std::function<columnar::Bounds(int column)>;

  /// The arguments outlive it.
  Filters(const Dataset& dataset, const Request& request);

  /// The files in whose partitions the conditions may hold.
  std::vector<size_t> Files() const;

  bool MayHoldIn(const Statistics& statistics) const;

  /// In Spark's words.
  std::vector<std::string> DescribePushed() const;
  std::vector<std::string> DescribePartition() const;

 private:
  void Add(const expr::Bound& condition);
  bool MayHoldInPartition(size_t file) const;
  bool MayHold(const expr::Bound& condition, const Statistics& statistics) const;
  bool MayCompare(const expr::Bound& operand, std::string_view comparison,
                  const expr::Bound& constant, const Statistics& statistics) const;
  const expr::Bound* DataColumnUnder(const expr::Bound& operand) const;
  std::string InSparksWords(const expr::Bound& condition) const;
  std::string AsSql(const expr::Bound& condition) const;

  const Dataset& dataset_;
  const Request& request_;
  std::vector<const expr::Bound*> on_partitions_;
  std::vector<const expr::Bound*> on_data_;
};

}  // namespace ingate::source
