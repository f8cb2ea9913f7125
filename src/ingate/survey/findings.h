#pragma once

#include <map>
#include <string>
#include <vector>

namespace ingate {

/// What was worked out from one file, for people and for the run record.
struct Findings {
  std::vector<std::string> header;
  /// The lines above the header.
  std::vector<std::string> titles;
  /// Reader options, by Spark's names, that the file settled.
  std::map<std::string, std::string> options;
  /// For each column that is not written the default way: a datetime pattern, or the shape of a
  /// number, such as "1.234,5".
  std::map<std::string, std::string> spellings;
  /// Each departure from the default, in words.
  std::vector<std::string> decisions;
  std::vector<std::string> unknown_columns;
  std::vector<std::string> absent_columns;
  /// Those in which a record has another value than its folder.
  std::vector<std::string> conflicting_columns;
};

}  // namespace ingate
