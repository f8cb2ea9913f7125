#include "ingate/record/rescued_keys.h"

#include "ingate/base/text.h"

namespace ingate {
namespace {

// Calls `visit` with each key in its quotes, how many objects lie around its own, and whether it is
// that object's first.
template <typename Visit>
void ForEachKey(std::string_view json, const Visit& visit) {
  size_t depth = 0;
  bool is_first = false;
  for (const char* at = json.begin(); at < json.end();) {
    const char* const begin = at++;
    if (*begin == '"') {
      while (*at != '"') at += *at == '\\' ? 2 : 1;
      const std::string_view token(begin, ++at);
      while (IsSpace(*at)) ++at;
      if (*at == ':') visit(token, depth - 1, std::exchange(is_first, false));
    } else if (*begin == '{' || *begin == '}') {
      is_first = *begin == '{';
      depth = is_first ? depth + 1 : depth - 1;
    }
  }
}

}  // namespace

void RescuedKeys::NumberRepeats(std::string* json) {
  std::string numbered;
  const char* copied = json->data();
  ForEachKey(*json, [&](std::string_view token, size_t depth, bool is_first) {
    if (depth >= objects_.size()) objects_.resize(depth + 1);
    if (is_first) objects_[depth].keys.clear();
    const std::string suffix = Add(token, &objects_[depth]);
    if (suffix.empty()) return;
    numbered.append(copied, &token.back()) += suffix;
    copied = &token.back();
  });
  if (!names_.empty()) names_.clear();
  if (!numbered.empty()) json->replace(0, copied - json->data(), numbered);
}

std::string RescuedKeys::Add(std::string_view token, Object* object) {
  std::vector<Key>& keys = object->keys;
  std::string_view name = token.substr(1, token.size() - 2);
  if (unescape_ != nullptr && name.find('\\') != std::string_view::npos) {
    name = unescape_(token, &names_.emplace_back());
  }
  const auto name_at = [&](size_t key) { return keys[key].name; };
  std::string suffix;
  while (const auto earlier = object->index.FindEarlier(0, keys.size(), name, name_at)) {
    const std::string number = '#' + std::to_string(++keys[*earlier].uses);
    name = names_.emplace_back(std::string(name) + number);
    suffix += number;
  }
  keys.push_back({name});
  return suffix;
}

bool HasMember(std::string_view object, std::string_view member) {
  bool found = false;
  ForEachKey(object, [&](std::string_view token, size_t depth, bool /*is_first*/) {
    const std::string_view rest(token.begin(), object.end());
    found |= depth == 0 && rest.size() > member.size() && rest.starts_with(member) &&
             (rest[member.size()] == ',' || rest[member.size()] == '}');
  });
  return found;
}

}  // namespace ingate
