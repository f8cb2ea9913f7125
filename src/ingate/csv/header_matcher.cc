#include "ingate/csv/header_matcher.h"

#include <algorithm>

#include "ingate/base/text.h"
#include "ingate/csv/field_text.h"

namespace ingate::csv {

HeaderMatcher::HeaderMatcher(const Layout& layout) : layout_(layout) {
  for (const std::string& name : layout.header) {
    keys_.push_back(NameKey(name));
    if (name.empty()) continue;
    signatures_.set(Signature(name));
    if (!keys_.back().empty()) signatures_.set(Signature(keys_.back()));
  }
  while (!keys_.empty() && keys_.back().empty()) keys_.pop_back();
  sorted_keys_ = keys_;
  std::ranges::sort(sorted_keys_);
}

HeaderMatcher::Match HeaderMatcher::Compare(const Tokenizer& tokenizer, const Record& record) {
  if (keys_.empty() || record.fields < keys_.size() ||
      record.fields > std::max(layout_.fields, layout_.header.size())) {
    return Match::kNone;
  }
  size_t known = 0;
  size_t in_place = 0;
  size_t exact = 0;
  for (size_t field = 0; field < keys_.size(); ++field) {
    if (2 * (field - known) >= keys_.size()) return Match::kNone;
    std::string_view raw = tokenizer.RawField(record, field);
    if (field == 0 && raw.starts_with(kByteOrderMark)) raw.remove_prefix(kByteOrderMark.size());
    const std::string_view name = Trim(FieldText(layout_.dialect, raw, &buffer_).value_or(""));
    if (name.empty() ? !keys_[field].empty() : !signatures_[Signature(name)]) continue;
    const std::string key = NameKey(name);
    known += std::ranges::binary_search(sorted_keys_, key) ? 1 : 0;
    in_place += key == keys_[field] ? 1 : 0;
    exact += name == layout_.header[field] ? 1 : 0;
  }
  if (exact == keys_.size()) return Match::kExact;
  // One word in another letter case is no evidence of a header.
  if (known < 2 || 2 * known <= keys_.size()) return Match::kNone;
  return in_place == keys_.size() ? Match::kAlike : Match::kChanged;
}

}  // namespace ingate::csv
