#include "ingate/io/glob.h"

#include <fnmatch.h>

#include <algorithm>
#include <clocale>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/files.h"

namespace ingate {
namespace {

constexpr size_t kMaxExpansions = 100'000;

/// The positions of the first closed "{", of the commas directly inside it, and of its "}".
std::vector<size_t> FindBraces(std::string_view pattern) {
  std::vector<std::vector<size_t>> open;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '\\') {
      ++i;
    } else if (pattern[i] == '{') {
      open.push_back({i});
    } else if (!open.empty() && (pattern[i] == ',' || pattern[i] == '}')) {
      open.back().push_back(i);
      if (pattern[i] == '}') return open.back();
    }
  }
  return {};
}

/// Walks one pattern without braces, a part at a time.
class GlobWalk {
 public:
  explicit GlobWalk(std::vector<std::string>* matches) : matches_(matches) {}

  Status Match(const std::string& path, std::string_view rest) {
    if (rest.empty()) {
      matches_->push_back(path);
      return Status::OK();
    }
    if (!IsFolder(path)) return Status::OK();
    // The slash stays with what follows, so that a pattern that ends in one finds only folders.
    const size_t start = std::min(rest.find_first_not_of('/'), rest.size());
    const std::string part(rest.substr(start, rest.find('/', start) - start));
    const std::string_view after = rest.substr(start + part.size());
    if (part == "**") return MatchAtAnyDepth(path, after);
    if (Exists(JoinPath(path, part))) return Match(JoinPath(path, part), after);
    if (part.find_first_of("*?[\\") == std::string::npos) return Status::OK();

    ARROW_ASSIGN_OR_RAISE(const auto entries, ListFolder(path));
    for (const FolderEntry& entry : entries) {
      const bool spelled = IsHidden(part) && part[0] == entry.name[0];
      if ((IsHidden(entry.name) && !spelled) || !NameMatches(part, entry.name)) continue;
      ARROW_RETURN_NOT_OK(Match(JoinPath(path, entry.name), after));
    }
    return Status::OK();
  }

 private:
  Status MatchAtAnyDepth(const std::string& folder, std::string_view rest) {
    ARROW_ASSIGN_OR_RAISE(std::string resolved, AbsolutePath(folder));
    if (!visited_.emplace(std::move(resolved), rest.size()).second) return Status::OK();
    ARROW_RETURN_NOT_OK(Match(folder, rest));
    ARROW_ASSIGN_OR_RAISE(const auto entries, ListFolder(folder));
    for (const FolderEntry& entry : entries) {
      if (!entry.is_folder || IsHidden(entry.name)) continue;
      ARROW_RETURN_NOT_OK(MatchAtAnyDepth(JoinPath(folder, entry.name), rest));
    }
    return Status::OK();
  }

  std::vector<std::string>* matches_;
  /// Each folder with the length of the pattern that was left there; ends loops of links.
  std::set<std::pair<std::string, size_t>> visited_;
};

}  // namespace

Result<std::vector<std::string>> ExpandBraces(std::string_view pattern) {
  std::vector<std::string> expanded;
  std::vector<std::string> pending = {std::string(pattern)};
  for (size_t made = 0; !pending.empty(); ++made) {
    if (made > kMaxExpansions) {
      return UsageError("INVALID_GLOB", fmt::format("The braces in {} give too many patterns. Use "
                                                    "* or [0-9] in place of some.",
                                                    Quoted(pattern)));
    }
    const std::string next = std::move(pending.back());
    pending.pop_back();
    const std::vector<size_t> marks = FindBraces(next);
    if (marks.empty()) expanded.push_back(next);
    for (size_t i = 1; i < marks.size(); ++i) {
      pending.push_back(next.substr(0, marks.front()) +
                        next.substr(marks[i - 1] + 1, marks[i] - marks[i - 1] - 1) +
                        next.substr(marks.back() + 1));
    }
  }
  return expanded;
}

bool NameMatches(const std::string& pattern, const std::string& name) {
  // "?" stands for a character, not a byte, whatever the process's locale.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(utf8);
  const bool matches = fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  uselocale(before);
  return matches;
}

Result<std::vector<std::string>> ExpandGlob(const std::string& pattern) {
  std::string base = ParentOf(pattern);
  while (!base.empty() && !IsFolder(base)) base = ParentOf(base);
  ARROW_ASSIGN_OR_RAISE(const auto patterns, ExpandBraces(pattern.substr(base.size())));

  std::vector<std::string> matches;
  for (const std::string& rest : patterns) {
    const bool from_root = base.empty() && rest.starts_with('/');
    ARROW_RETURN_NOT_OK(GlobWalk(&matches).Match(from_root      ? "/"
                                                 : base.empty() ? "."
                                                                : base,
                                                 rest));
  }
  std::ranges::sort(matches);
  return matches;
}

}  // namespace ingate
