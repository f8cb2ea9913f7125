// What was seen in one column, or at one path of JSON.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "ingate/infer/sighting.h"
#include "ingate/infer/value_class.h"

namespace ingate::infer {

/// Profiles add up to the same in any order and grouping.
struct Profile {
  std::map<ValueClass, Sighting> classes;
  /// Of its arrays.
  std::unique_ptr<Profile> elements;
  /// Of its objects: each key apart, or once there are too many, all `members` together.
  std::map<std::string, std::unique_ptr<Profile>> fields;
  std::unique_ptr<Profile> members;

  void Add(Profile other, size_t most_keys);

  /// Moves the fields to `members` if that is due.
  void LimitKeys(size_t most_keys);

  /// This profile, and all below it.
  void ForEach(const std::function<void(Profile*)>& visit);

  /// The values of the classes that `wanted` picks.
  Sighting Sum(const std::function<bool(const ValueClass&)>& wanted) const;
  Sighting SumOfAll() const;
};

/// Adds to a profile that may not exist yet.
void AddTo(std::unique_ptr<Profile>* sum, std::unique_ptr<Profile> more, size_t most_keys);

}  // namespace ingate::infer
