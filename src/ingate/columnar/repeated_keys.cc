#include "ingate/columnar/repeated_keys.h"

#include <algorithm>
#include <string>

#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "ingate/columnar/value_text.h"
#include "ingate/record/key_index.h"

namespace ingate::columnar {
namespace {

// For the keys that their bytes do not tell apart.
Result<ColumnBuilder> SpellKeys(const ColumnBuilder& keys) {
  ARROW_ASSIGN_OR_RAISE(const auto data, keys.Finish());
  const auto values = arrow::MakeArray(data);
  ColumnBuilder spelled(arrow::utf8());
  for (int64_t key = 0; key < values->length(); ++key) {
    const std::string text = ValueText(*values, key);
    spelled.AddText(text == "-0.0" ? "0.0" : text);
  }
  return spelled;
}

std::vector<RepeatedKey> FindEqualBytes(const ColumnBuilder& keys, std::span<const uint32_t> nulls,
                                        std::span<const int32_t> ends) {
  std::vector<RepeatedKey> repeats;
  KeyIndex index;
  const auto key_at = [&](size_t entry) { return keys.BytesAt(entry); };
  for (uint32_t begin = 0; const uint32_t end : ends) {
    const uint32_t first = std::exchange(begin, end);
    if (!nulls.empty() && nulls[0] < end) {
      nulls = {std::ranges::lower_bound(nulls, end), nulls.end()};
      continue;
    }
    for (uint32_t entry = first; entry < end; ++entry) {
      if (const auto earlier = index.FindEarlier(first, entry, key_at(entry), key_at)) {
        repeats.push_back({entry, static_cast<int64_t>(*earlier)});
      }
    }
  }
  return repeats;
}

}  // namespace

Result<std::vector<RepeatedKey>> FindRepeatedKeys(const ColumnBuilder& keys,
                                                  std::span<const int32_t> ends) {
  const arrow::Type::type id = keys.type()->id();
  if (!arrow::is_nested(id) && !arrow::is_floating(id)) {
    return FindEqualBytes(keys, keys.nulls(), ends);
  }
  ARROW_ASSIGN_OR_RAISE(const ColumnBuilder spelled, SpellKeys(keys));
  return FindEqualBytes(spelled, keys.nulls(), ends);
}

bool HasTwoValues(const arrow::Array& values, RepeatedKey repeat) {
  const auto exactly = arrow::EqualOptions::Defaults().nans_equal(true).signed_zeros_equal(false);
  return !values.RangeEquals(repeat.entry, repeat.entry + 1, repeat.earlier, values, exactly);
}

Result<std::shared_ptr<arrow::Array>> WithoutRepeats(const arrow::Array& entries,
                                                     std::span<const RepeatedKey> repeats,
                                                     std::span<int32_t> ends) {
  for (int32_t& end : ends) {
    const auto later = std::ranges::lower_bound(repeats, end, {}, &RepeatedKey::entry);
    end -= static_cast<int32_t>(later - repeats.begin());
  }
  arrow::ArrayVector kept;
  int64_t begin = 0;
  for (const RepeatedKey& repeat : repeats) {
    if (repeat.entry > begin) kept.push_back(entries.Slice(begin, repeat.entry - begin));
    begin = repeat.entry + 1;
  }
  kept.push_back(entries.Slice(begin));
  return arrow::Concatenate(kept);
}

}  // namespace ingate::columnar
