// Regular expressions with Java's syntax and meaning.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/error.h"

namespace ingate::expr {

/// Finds one match after another, as java.util.regex.Matcher does. Copies share the compiled
/// pattern, and are made before the first search; each is for one thread.
class Regex {
 public:
  static Result<Regex> Compile(std::string_view pattern);

  const std::string& pattern() const;

  /// One for each group after the 0th; empty if it has no name.
  const std::vector<std::string>& group_names() const;

  /// Begins a search. The text outlives it.
  void Reset(std::string_view text);

  /// Moves to the next match, if there is one. Fails if that takes too much backtracking.
  Result<bool> Find();

  /// Of the match, in bytes.
  size_t start() const { return bounds_[0]; }
  size_t end() const { return bounds_[1]; }

  /// Empty if the group took no part in the match.
  std::string_view Group(size_t index) const;

 private:
  struct Program;
  struct Workspace;

  bool ScanForClass();
  Result<bool> RunProgram();

  std::shared_ptr<const Program> program_;
  std::shared_ptr<Workspace> workspace_;
  std::string_view text_;
  bool scans_ = false;
  size_t from_ = 0;
  std::array<size_t, 2> bounds_{};
};

}  // namespace ingate::expr
