#include "ingate/csv/header_matcher.h"

#include <algorithm>

#include "ingate/base/text.h"
#include "ingate/csv/field_text.h"

namespace ingate::csv {
namespace {

void DropUnnamedTail(std::vector<std::string>* keys) {
  while (!keys->empty() && keys->back().empty()) keys->pop_back();
}

}  // namespace

HeaderMatcher::HeaderMatcher(const Layout& layout) : layout_(layout) {
  for (const std::string& name : layout.header) {
    keys_.push_back(NameKey(name));
    if (name.empty()) continue;
    signatures_.set(Signature(name));
    if (!keys_.back().empty()) signatures_.set(Signature(keys_.back()));
  }
  DropUnnamedTail(&keys_);
  sorted_keys_ = keys_;
  std::ranges::sort(sorted_keys_);
}

HeaderMatcher::Match HeaderMatcher::Compare(const Tokenizer& tokenizer, const Record& record) {
  if (keys_.empty() || record.fields < keys_.size()) return Match::kNone;
  std::vector<std::string> keys;
  for (size_t field = 0; field < record.fields; ++field) {
    std::string_view raw = tokenizer.RawField(record, field);
    if (field == 0 && raw.starts_with(kByteOrderMark)) raw.remove_prefix(kByteOrderMark.size());
    const std::string_view name = FieldText(layout_.dialect, raw, &buffer_).value_or("");
    // One word in another letter case is no evidence of a header.
    if (keys_.size() == 1 && field == 0 && name != layout_.header[0]) return Match::kNone;
    std::string key = NameKey(name);
    if (!key.empty() && !std::ranges::binary_search(sorted_keys_, key)) return Match::kNone;
    keys.push_back(std::move(key));
  }
  DropUnnamedTail(&keys);
  if (keys == keys_) return Match::kSameOrder;
  std::ranges::sort(keys);
  return keys == sorted_keys_ ? Match::kOtherOrder : Match::kNone;
}

}  // namespace ingate::csv
