// What is wrong with a record. A parser notes a fault and goes on; policy is applied above it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace ingate {

/// Where a record lies in its block.
struct RecordSpan {
  uint32_t begin;
  /// The line end is not part of the record.
  uint32_t end;
  /// The line ends in the block before the record.
  uint32_t line;
};

/// The first causes explain the later ones, so a record's faults are listed in this order.
enum class Cause : uint8_t {
  kTooLarge,
  kEncoding,
  kUnclosedQuote,
  kTextAfterQuote,
  kSyntax,
  kFieldCount,
  kNoKnownKey,
  kLikeHeader,
  kTotalRow,
  // Faults of one value, which are listed by column.
  kSpelling,
  kRange,
  kScale,
  kJsonKind,
  kNull,
  kExplicitNull,
  kAbsent,
  kTwoValues,
};

enum class JsonKind : uint8_t { kString, kNumber, kBoolean, kArray, kObject };

/// The stable name under which a record with this fault is counted and quarantined.
constexpr std::string_view ReasonName(Cause cause) {
  switch (cause) {
    case Cause::kTooLarge:
      return "too_large";
    case Cause::kEncoding:
      return "encoding";
    case Cause::kUnclosedQuote:
    case Cause::kTextAfterQuote:
      return "quote";
    case Cause::kFieldCount:
    case Cause::kNoKnownKey:
      return "field_count";
    case Cause::kSyntax:
    case Cause::kLikeHeader:
    case Cause::kTotalRow:
    case Cause::kTwoValues:
      return "syntax";
    case Cause::kNull:
    case Cause::kExplicitNull:
    case Cause::kAbsent:
      return "null";
    case Cause::kSpelling:
    case Cause::kRange:
    case Cause::kScale:
    case Cause::kJsonKind:
      break;
  }
  return "type";
}

/// What Spark names within MALFORMED_RECORD_IN_PARSING, with its brackets and a space.
constexpr std::string_view InnerCondition(Cause cause) {
  if (cause == Cause::kFieldCount) return "[MALFORMED_CSV_RECORD] ";
  return cause == Cause::kJsonKind ? "[CANNOT_PARSE_JSON_FIELD] " : "";
}

struct Fault {
  static constexpr uint32_t kNoRow = UINT32_MAX;
  static constexpr int32_t kNoColumn = -1;

  RecordSpan record{};
  /// kNoRow if the record could not be split into values.
  uint32_t row = kNoRow;
  /// A number among NodesOf the schema.
  int32_t column = kNoColumn;
  Cause cause{};
  /// In ParsedBlock::fault_text: the offending value, or for kSyntax what is wrong. The path of a
  /// nested value follows it.
  uint32_t value_begin = 0;
  uint32_t value_size = 0;
  uint32_t path_size = 0;
  /// Fields for kFieldCount or up to a stray quote, bytes for kTooLarge, and the JsonKind for
  /// kJsonKind.
  int64_t found = 0;
  int64_t expected = 0;
};

/// Calls `visit` with all the faults of each record. `faults` are in file order.
template <typename Visit>
void ForEachBadRecord(std::span<const Fault> faults, const Visit& visit) {
  while (!faults.empty()) {
    size_t count = 1;
    while (count < faults.size() && faults[count].record.begin == faults[0].record.begin) ++count;
    visit(faults.first(count));
    faults = faults.subspan(count);
  }
}

}  // namespace ingate
