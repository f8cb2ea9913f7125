// The objects of _rescued_data, in standard JSON. Readers keep one value for each key, so no key
// may come twice.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/record/key_index.h"

namespace ingate {

/// For one thread.
class RescuedKeys {
 public:
  /// Gives the text of a key in quotes, which may lie in the buffer.
  using Unescape = std::string_view (*)(std::string_view token, std::string* buffer);

  /// Without `unescape`, equal keys are spelled alike.
  explicit RescuedKeys(Unescape unescape = nullptr) : unescape_(unescape) {}

  /// At any depth, an object's second "x" becomes "x#2", its third "x#3", and so on.
  void NumberRepeats(std::string* json);

 private:
  struct Key {
    std::string_view name;
    size_t uses = 1;
  };

  struct Object {
    std::vector<Key> keys;
    KeyIndex index;
  };

  /// Returns what must be appended to the key to make it new.
  std::string Add(std::string_view token, Object* object);

  Unescape unescape_;
  /// The open ones, by depth.
  std::vector<Object> objects_;
  /// The names that are not in the text as they are.
  std::deque<std::string> names_;
};

/// Whether the object itself, not one within it, has a member that is spelled so, as in `"a":1`.
bool HasMember(std::string_view object, std::string_view member);

}  // namespace ingate
