// Definition and repetition levels: how Parquet tells where a leaf's values lie among the nulls
// and lists of its rows.
#pragma once

#include <cstdint>

#include <arrow/type_fwd.h>

#include "ingate/base/bytes.h"
#include "ingate/base/error.h"
#include "ingate/parquet/leaf.h"

namespace ingate {

/// Elements of an array, or its only element over and over.
struct Range {
  const arrow::ArrayData* data = nullptr;
  int64_t start = 0;
  int64_t count = 0;
  bool constant = false;
};

int64_t CountValid(const Range& range);

/// The elements of the leaf's own array that lie under these rows of its column.
Range ElementsUnder(Range rows, const Leaf& leaf);

/// Writes each bit as a 0 or 1 of its own. `T` is bool or Level.
template <typename T>
void SpreadBits(const uint8_t* bits, int64_t start, int64_t count, T* out);

/// A page's entries: one for each value, null and empty list.
struct Levels {
  size_t count = 0;
  /// One for each entry, or empty if every value is present.
  Scratch<Level> definitions;
  /// One for each entry, or empty if the leaf is in no list.
  Scratch<Level> repetitions;
};

/// The elements of a leaf's array that are values to be written.
struct Selection {
  Range range;
  int64_t count = 0;
  /// A 0 or 1 for each of the range. Set only if some are selected, but not all.
  const Level* mask = nullptr;
};

/// Finds levels for many rows at once, in one pass for each array on the way to the leaf that is a
/// list or has nulls. It keeps its working memory from one call to the next.
class LevelFinder {
 public:
  /// Appends the levels of rows of the leaf's column. The selection lasts until the next call.
  /// Fails on a null that the schema has no level for.
  Result<Selection> Append(const Range& rows, const Leaf& leaf, Levels* levels);

 private:
  Result<Selection> AppendNested(Range range, const Leaf& leaf, Levels* levels);
  bool MarkNulls(const Range& range, Level level);
  void ExpandLists(const Range& range, Level empty_level, Level repetition);
  Selection Select(const Range& range);
  void DropHidden();

  template <typename Visitor>
  void VisitEntries(const Range& range, Visitor visit);

  // The entries so far. One that is not yet known to be null or empty has the definition
  // `present_`. Those with `element_level_` or more stand, in order, for the elements of the array
  // at hand. Elements that a null list spans have entries too, above `present_`: they are hidden.
  Scratch<Level> definitions_;
  Scratch<Level> repetitions_;
  Level present_ = 0;
  Level element_level_ = 0;
  bool has_hidden_ = false;
  /// Whether an element of the array at hand is null, or under a null.
  bool has_absent_ = false;

  Scratch<Level> next_definitions_;
  Scratch<Level> next_repetitions_;
  Scratch<Level> mask_;
};

}  // namespace ingate
