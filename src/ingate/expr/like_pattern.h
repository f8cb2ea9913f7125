#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/error.h"

namespace ingate::expr {

/// A pattern of SQL's LIKE, where % is any text and _ any character. It never backtracks.
class LikePattern {
 public:
  static Result<LikePattern> Compile(std::string_view pattern, std::string_view escape);

  bool Matches(std::string_view text) const;

 private:
  // So many of _, and then plain text.
  struct Run {
    int32_t skipped = 0;
    std::string text;
  };

  // What lies between two of %.
  struct Segment {
    bool TakeFromFront(std::string_view* text) const;
    bool TakeEarliest(std::string_view* text) const;

    std::vector<Run> runs = std::vector<Run>(1);
    int32_t characters = 0;
  };

  std::vector<Segment> segments_ = std::vector<Segment>(1);
};

}  // namespace ingate::expr
