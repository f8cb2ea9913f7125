#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ingate/expr/function.h"

namespace ingate::expr {

/// What is made of a text argument such as a pattern: once if the argument is a constant, and else
/// once for each text that a batch holds. A copy is for one thread.
template <typename T>
class Compiled {
 public:
  using Compile = std::function<Result<T>(std::string_view)>;

  static Result<Compiled> From(const Call& call, size_t index, Compile compile) {
    Compiled compiled;
    if (call.args[index].constant) {
      ARROW_ASSIGN_OR_RAISE(const std::optional<std::string> text, call.ConstantText(index));
      if (text) {
        ARROW_ASSIGN_OR_RAISE(compiled.constant_, compile(*text));
      }
    }
    compiled.compile_ = std::move(compile);
    return compiled;
  }

  /// Valid until the next call.
  Result<T*> For(std::string_view text) {
    if (constant_) [[likely]] {
      return &*constant_;
    }
    return Find(text);
  }

 private:
  static constexpr size_t kMaxKept = 512;

  [[gnu::noinline]] Result<T*> Find(std::string_view text) {
    if (const auto found = kept_.find(text); found != kept_.end()) return &found->second;
    if (kept_.size() == kMaxKept) kept_.clear();
    ARROW_ASSIGN_OR_RAISE(T made, compile_(text));
    return &kept_.emplace(text, std::move(made)).first->second;
  }

  Compile compile_;
  std::optional<T> constant_;
  std::map<std::string, T, std::less<>> kept_;
};

}  // namespace ingate::expr
