#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

#include "ingate/base/text.h"
#include "ingate/infer/classifier.h"
#include "ingate/infer/sighting.h"

namespace ingate::infer {

/// Where a value lies in its block.
struct Spot {
  uint32_t offset;
  uint32_t line;
};

inline void Note(std::string_view text, Spot spot, Sighting* sighting) {
  constexpr size_t kLongestExample = 256;
  if (sighting->count++ > 0) return;
  *sighting = {1, 0, spot.offset, spot.line, std::string(FirstBytes(text, kLongestExample))};
}

/// Counts the values of one column in one block. They come in file order.
class ValueCounter {
 public:
  /// Where the value is counted, if it is like those before it. The text is padded and not empty.
  template <Origin kOrigin>
  [[gnu::always_inline]] Sighting* FindExpected(Classifier* classifier, std::string_view text) {
    return common_[static_cast<size_t>(classifier->Try<kOrigin>(expected_, text))];
  }

  /// The text is padded and not empty.
  template <Origin kOrigin>
  [[gnu::always_inline]] void AddPadded(Classifier* classifier, std::string_view text, Spot spot) {
    if (Sighting* known = FindExpected<kOrigin>(classifier, text)) [[likely]] {
      ++known->count;
    } else {
      AddUnexpected<kOrigin>(classifier, text, spot);
    }
  }

  void Add(const ValueClass& value_class, std::string_view text, Spot spot) {
    if (last_ == nullptr || last_class_ != value_class) {
      last_ = &classes_[value_class];
      last_class_ = value_class;
    }
    Note(text, spot, last_);
  }

  std::map<ValueClass, Sighting> Take() { return std::exchange(*this, {}).classes_; }

 private:
  template <Origin kOrigin>
  [[gnu::noinline]] void AddUnexpected(Classifier* classifier, std::string_view text, Spot spot) {
    Common found = kUncommon;
    for (const Common common :
         {Common::kInt, Common::kText, Common::kBoolean, Common::kDate, Common::kTimestamp}) {
      found = classifier->Try<kOrigin>(common, text);
      if (found != kUncommon) break;
    }
    if (found == kUncommon) {
      Add(classifier->Classify(kOrigin, text), text, spot);
      return;
    }
    expected_ = found;
    Sighting*& known = common_[static_cast<size_t>(found)];
    if (known == nullptr) known = &classes_[classifier->Classify(kOrigin, text)];
    Note(text, spot, known);
  }

  Common expected_ = Common::kText;
  /// The last one, for kUncommon, stays null.
  std::array<Sighting*, static_cast<size_t>(kUncommon) + 1> common_{};
  ValueClass last_class_;
  Sighting* last_ = nullptr;
  std::map<ValueClass, Sighting> classes_;
};

}  // namespace ingate::infer
