#include "ingate/expr/regex.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "ingate/base/text.h"
#include "ingate/expr/characters.h"
#include "ingate/expr/java_regex.h"

namespace ingate::expr {
namespace {

using Shape = TranslatedRegex::Shape;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Steps of backtracking for one search: so many, and more for each byte.
constexpr size_t kBaseSteps = 10'000'000;
constexpr size_t kStepsPerByte = 32;

// Only the pages that a search reaches take memory.
constexpr size_t kMinStackBytes = 32 << 10;
constexpr size_t kMaxStackBytes = 64 << 20;

std::string Explain(int error) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

pcre2_jit_stack* StackOfThread(void*) {
  thread_local const Owned<pcre2_jit_stack> stack(
      pcre2_jit_stack_create(kMinStackBytes, kMaxStackBytes, nullptr), pcre2_jit_stack_free);
  return stack.get();
}

}  // namespace

struct Regex::Program {
  std::string pattern;
  TranslatedRegex translated;
  Owned<pcre2_code> code;  // Null for a literal.
  // The usual patterns for cleaning text are one class. For ASCII text a table does their work.
  std::array<bool, 128> in_class{};
};

struct Regex::Workspace {
  explicit Workspace(const pcre2_code* code)
      : match(pcre2_match_data_create_from_pattern(code, nullptr), pcre2_match_data_free) {
    if (!match || !context) throw std::bad_alloc();
    pcre2_jit_stack_assign(context.get(), StackOfThread, nullptr);
    bounds = pcre2_get_ovector_pointer(match.get());
  }

  Owned<pcre2_match_data> match;
  Owned<pcre2_match_context> context{pcre2_match_context_create(nullptr), pcre2_match_context_free};
  const size_t* bounds;
};

Result<Regex> Regex::Compile(std::string_view pattern) {
  ARROW_ASSIGN_OR_RAISE(TranslatedRegex translated, TranslateRegex(pattern));
  Owned<pcre2_code> code(nullptr, pcre2_code_free);
  if (!translated.literal) {
    int error = 0;
    size_t place = 0;
    code.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(translated.pcre.data()),
                             translated.pcre.size(), PCRE2_UTF, &error, &place, nullptr));
    if (!code) return RegexError(pattern, Explain(error) + ". Write it another way.");
    // Where machine code may not be made, pcre2_match interprets the pattern.
    pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE);
  }
  const auto program = std::make_shared<Program>(
      Program{std::string(pattern), std::move(translated), std::move(code)});
  Regex regex;
  regex.program_ = program;
  if (program->translated.shape == Shape::kOther) return regex;
  Regex probe = regex;
  for (size_t i = 0; i < program->in_class.size(); ++i) {
    const auto character = static_cast<char>(i);
    probe.text_ = {&character, 1};
    ARROW_ASSIGN_OR_RAISE(program->in_class[i], probe.RunProgram());
  }
  return regex;
}

const std::string& Regex::pattern() const { return program_->pattern; }

const std::vector<std::string>& Regex::group_names() const {
  return program_->translated.group_names;
}

void Regex::Reset(std::string_view text) {
  text_ = text;
  scans_ = program_->translated.shape != Shape::kOther && IsAscii(text);
  from_ = 0;
}

Result<bool> Regex::Find() {
  if (scans_) return ScanForClass();
  if (from_ > text_.size()) return false;
  if (const std::optional<std::string>& literal = program_->translated.literal) {
    const size_t found = FindText(text_, *literal, from_);
    if (found == std::string_view::npos) return false;
    bounds_ = {found, found + literal->size()};
  } else {
    ARROW_ASSIGN_OR_RAISE(const bool found, RunProgram());
    if (!found) return false;
  }
  from_ = end();
  if (start() == end())
    from_ += std::max<size_t>(FirstCharacters(text_.substr(end()), 1).size(), 1);
  return true;
}

bool Regex::ScanForClass() {
  const auto in_class = [&](char c) { return program_->in_class[c]; };
  const char* first = std::find_if(text_.begin() + from_, text_.end(), in_class);
  if (first == text_.end()) return false;
  const bool run = program_->translated.shape == Shape::kRunOfClass;
  from_ = (run ? std::find_if_not(first, text_.end(), in_class) : first + 1) - text_.begin();
  bounds_ = {static_cast<size_t>(first - text_.begin()), from_};
  return true;
}

Result<bool> Regex::RunProgram() {
  if (!workspace_) workspace_ = std::make_shared<Workspace>(program_->code.get());
  const size_t steps = std::min<size_t>(kBaseSteps + (kStepsPerByte * text_.size()), INT32_MAX);
  pcre2_set_match_limit(workspace_->context.get(), steps);
  // The text is checked once. PCRE2_MATCH_INVALID_UTF would spare that, but in 10.42 it breaks \W.
  const uint32_t options = from_ == 0 ? 0 : PCRE2_NO_UTF_CHECK;
  const int outcome = pcre2_match(
      program_->code.get(), reinterpret_cast<PCRE2_SPTR>(text_.empty() ? "" : text_.data()),
      text_.size(), from_, options, workspace_->match.get(), workspace_->context.get());
  if (outcome == PCRE2_ERROR_NOMATCH) return false;
  if (outcome <= PCRE2_ERROR_UTF8_ERR1 && outcome >= PCRE2_ERROR_UTF8_ERR21) {
    return Refusal("INVALID_UTF8_STRING",
                   fmt::format("A regular expression cannot search {}, which is not UTF-8. Read "
                               "the column as BINARY, and decode it.",
                               Quoted(text_)));
  }
  if (outcome < 0) {
    return Refusal("REGEX_TOO_COMPLEX",
                   fmt::format("The regular expression {} backtracks too much on {}: {}. Take out "
                               "repetition within repetition, or make it possessive, as in a++.",
                               Quoted(pattern()), Quoted(text_), Explain(outcome)));
  }
  bounds_ = {workspace_->bounds[0], workspace_->bounds[1]};
  return true;
}

std::string_view Regex::Group(size_t index) const {
  const size_t* bounds = index == 0 ? bounds_.data() : workspace_->bounds + (2 * index);
  return bounds[0] == PCRE2_UNSET ? "" : text_.substr(bounds[0], bounds[1] - bounds[0]);
}

}  // namespace ingate::expr
