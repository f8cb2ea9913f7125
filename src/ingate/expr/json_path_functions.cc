// get_json_object. Like Spark it reads the whole of the first value, and nothing after it.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fast_float/fast_float.h>

#include "ingate/base/text.h"
#include "ingate/expr/compiled.h"
#include "ingate/expr/rows.h"
#include "ingate/json/lexer.h"
#include "ingate/value/format.h"

namespace ingate::expr {
namespace {

using Text = std::string_view;

struct Step {
  enum class Kind : uint8_t { kKey, kIndex, kEveryElement, kNothing };

  Kind kind = Kind::kNothing;
  std::string key;
  int64_t index = 0;
};

void SkipSpaces(Text* text) {
  while (!text->empty() && IsSpace(text->front())) text->remove_prefix(1);
}

// $ and then .key, ['key'], [0] and [*]. Any other path finds nothing.
std::vector<Step> ParsePath(Text path) {
  if (!path.starts_with('$')) return {Step()};
  path.remove_prefix(1);
  std::vector<Step> steps;
  while (SkipSpaces(&path), !path.empty()) {
    Step& step = steps.emplace_back();
    size_t size = 0;
    if (path.starts_with("[*]")) {
      step.kind = Step::Kind::kEveryElement;
      size = 3;
    } else if (path.starts_with('.') || path.starts_with("['")) {
      const bool dot = path[0] == '.';
      Text rest = path.substr(dot ? 1 : 2);
      SkipSpaces(&rest);
      step = {Step::Kind::kKey, std::string(rest.substr(0, rest.find_first_of(dot ? ".[" : "'?")))};
      const bool closed = dot || rest.substr(step.key.size()).starts_with("']");
      if (closed && !step.key.empty() && !step.key.starts_with('*')) {
        size = path.size() - rest.size() + step.key.size() + (dot ? 0 : 2);
      }
    } else if (path.size() > 2 && path[0] == '[' && IsDigit(path[1])) {
      step.kind = Step::Kind::kIndex;
      const auto [end, error] = std::from_chars(&path[1], path.end(), step.index);
      if (error == std::errc() && end != path.end() && *end == ']') size = end + 1 - path.data();
    }
    if (size == 0) return {Step()};
    path.remove_prefix(size);
  }
  return steps;
}

json::Syntax SparkSyntax() {
  json::Syntax syntax = {.framing = json::Framing::kDocuments};
  syntax.allow.unquoted_control_chars = true;
  syntax.allow.non_numeric_numbers = false;
  return syntax;
}

class Extractor {
 public:
  // False if the text is no JSON, or the path finds nothing.
  bool Append(Text document, std::span<const Step> path, std::string* out) {
    padded_.Clear();
    padded_.Append(document.data(), document.size());
    padded_.Append('\0');
    lexer_.set_end(padded_.data() + document.size());
    const char* value = lexer_.SkipSpace(padded_.data());
    if (lexer_.SkipValue(value, 0) == nullptr) return false;
    out_ = out;
    return Find(value, path, Style::kRaw);
  }

 private:
  // A string that is the whole result has no quotes. [*][*] flattens the arrays that it finds.
  enum class Style : uint8_t { kRaw, kQuoted, kFlattened };

  // From here on the text is known to be well formed. Each `visit` says whether to go on.
  template <typename Visit>
  void ForEachElement(const char* array, Visit visit) {
    bool done = false;
    const char* at = lexer_.NextElement(array + 1, true, &done);
    while (!done && visit(at)) at = lexer_.NextElement(lexer_.SkipValue(at, 0), false, &done);
  }

  template <typename Visit>
  void ForEachMember(const char* object, Visit visit) {
    Text key;
    bool escaped = false;
    const char* at = lexer_.NextMember(object + 1, true, &key, &escaped);
    while (!key.empty() && visit(json::TextOf(key, &buffer_), at)) {
      at = lexer_.NextMember(lexer_.SkipValue(at, 0), false, &key, &escaped);
    }
  }

  // Appends nothing unless it finds something.
  bool Find(const char* value, std::span<const Step> path, Style style) {
    if (path.empty() && (*value != '[' || style != Style::kFlattened)) {
      Copy(value, style != Style::kRaw);
      return true;
    }
    bool found = false;
    if (*value == '{' && path[0].kind == Step::Kind::kKey) {
      ForEachMember(value, [&](Text key, const char* member) {
        found = key == path[0].key && *member != 'n' && Find(member, path.subspan(1), style);
        return !found;
      });
    }
    if (*value != '[') return found;
    if (path.empty()) return FindInEach(value, path, style) > 0;
    const bool then_every = path.size() > 1 && path[1].kind == Step::Kind::kEveryElement;
    if (path[0].kind == Step::Kind::kIndex) {
      int64_t index = 0;
      ForEachElement(value, [&](const char* element) {
        if (index++ < path[0].index) return true;
        found = Find(element, path.subspan(1), then_every ? Style::kQuoted : style);
        return false;
      });
    }
    if (path[0].kind != Step::Kind::kEveryElement) return found;

    const size_t start = out_->size();
    const Style inner =
        then_every || style == Style::kFlattened ? Style::kFlattened : Style::kQuoted;
    const int64_t count = FindInEach(value, path.subspan(then_every ? 2 : 1), inner);
    if (count > 1 || (count == 1 && (then_every || style == Style::kQuoted))) {
      out_->insert(start, 1, '[').push_back(']');
    }
    return count > 0;
  }

  // Puts commas between what it finds, and says in how many elements it did.
  int64_t FindInEach(const char* array, std::span<const Step> path, Style style) {
    int64_t count = 0;
    ForEachElement(array, [&](const char* element) {
      if (count > 0) *out_ += ',';
      if (Find(element, path, style)) {
        ++count;
      } else if (count > 0) {
        out_->pop_back();
      }
      return true;
    });
    return count;
  }

  // Without spaces, and with strings and numbers spelled anew.
  void Copy(const char* value, bool quoted) {
    const char* end = lexer_.SkipValue(value, 0);
    for (const char* at = value; at < end; at = lexer_.SkipSpace(at)) {
      if (Text("{}[],:").find(*at) != Text::npos) {
        *out_ += *at++;
        continue;
      }
      const Text token(at, lexer_.SkipValue(at, 0));
      if (!json::IsQuote(*at)) {
        CopyWord(token);
      } else if (quoted || at != value) {
        AppendJsonString(json::TextOf(token, &buffer_), out_);
      } else {
        *out_ += json::TextOf(token, &buffer_);
      }
      at = token.end();
    }
  }

  void CopyWord(Text word) {
    if (!IsDigit(word.back()) || word.find_first_of(".eE") == Text::npos) {
      *out_ += word == "-0" ? "0" : word;
      return;
    }
    double number = 0;
    fast_float::from_chars(word.begin(), word.end(), number);
    if (std::isinf(number)) *out_ += '"';
    AppendFloat(number, out_);
    if (std::isinf(number)) *out_ += '"';
  }

  json::Lexer lexer_{SparkSyntax()};
  Scratch<char> padded_;
  std::string buffer_;
  std::string* out_ = nullptr;
};

Result<Bound> BindGetJsonObject(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  ARROW_ASSIGN_OR_RAISE(auto paths, Compiled<std::vector<Step>>::From(call, 1, ParsePath));
  const auto compute = [paths](const Input& input) {
    Extractor extractor;
    return MapRows(
        input,
        [&, own_paths = paths](Text document, Text path, std::string* out) mutable -> Result<bool> {
          ARROW_ASSIGN_OR_RAISE(const std::vector<Step>* steps, own_paths.For(path));
          return extractor.Append(document, *steps, out);
        });
  };
  return call.Returns(arrow::utf8(), compute, {.nullable = true, .can_fail = false});
}

constexpr Function kFunctions[] = {{"get_json_object(col, $path)", BindGetJsonObject}};

}  // namespace

Family JsonPathFunctions() { return kFunctions; }

}  // namespace ingate::expr
