// Finds the table among a file's first lines when no contract names its columns.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ingate {

struct TableShape {
  /// The most common number of fields, and how many lines have it. 0 if no line has fields.
  size_t width = 0;
  size_t lines = 0;
  /// The table's first line. Those before it are titles.
  size_t first = 0;
  bool has_header = false;

  /// Of two separators, whether this one splits the lines more evenly.
  bool IsBetterThan(const TableShape& other) const;
};

/// `lines` are the fields of the lines that are not blank; a broken one has none. `header` is the
/// user's option.
TableShape FindTableShape(std::span<const std::vector<std::string>> lines,
                          std::optional<bool> header);

}  // namespace ingate
