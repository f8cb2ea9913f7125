#include "ingate/infer/profile.h"

#include <utility>

namespace ingate::infer {

void AddTo(std::unique_ptr<Profile>* sum, std::unique_ptr<Profile> more, size_t most_keys) {
  if (!*sum) {
    *sum = std::move(more);
  } else if (more) {
    (*sum)->Add(std::move(*more), most_keys);
  }
}

void Profile::Add(Profile other, size_t most_keys) {
  for (const auto& [value_class, sighting] : other.classes) classes[value_class] += sighting;
  AddTo(&elements, std::move(other.elements), most_keys);
  AddTo(&members, std::move(other.members), most_keys);
  for (auto& [name, field] : other.fields) AddTo(&fields[name], std::move(field), most_keys);
  LimitKeys(most_keys);
}

void Profile::LimitKeys(size_t most_keys) {
  if (!members && fields.size() <= most_keys) return;
  for (auto& [name, field] : fields) AddTo(&members, std::move(field), most_keys);
  fields.clear();
}

void Profile::ForEach(const std::function<void(Profile*)>& visit) {
  visit(this);
  if (elements) elements->ForEach(visit);
  if (members) members->ForEach(visit);
  for (const auto& [name, field] : fields) field->ForEach(visit);
}

Sighting Profile::Sum(const std::function<bool(const ValueClass&)>& wanted) const {
  Sighting sum;
  for (const auto& [value_class, sighting] : classes) {
    if (wanted(value_class)) sum += sighting;
  }
  return sum;
}

Sighting Profile::SumOfAll() const {
  return Sum([](const ValueClass& /*any*/) { return true; });
}

}  // namespace ingate::infer
