// Patterns of paths: *, ?, [a-z], {a,b}, and ** for any number of folders. A backslash makes the
// next character plain.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/error.h"

namespace ingate {

/// The patterns without braces that together match what `pattern` does.
Result<std::vector<std::string>> ExpandBraces(std::string_view pattern);

/// `pattern` has no braces.
bool NameMatches(const std::string& pattern, const std::string& name);

/// The files and folders that match, in order of name. A part of the pattern that exists as it is
/// spelled is taken literally. A hidden name matches only a part that spells its first character.
Result<std::vector<std::string>> ExpandGlob(const std::string& pattern);

}  // namespace ingate
