// Values are counted while a record's syntax is checked, and taken back if it proves bad.
// Unexpected ones, which may become examples, wait in a list until it has proved good.
#include <array>
#include <cstring>
#include <deque>
#include <string>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "ingate/infer/counting.h"
#include "ingate/infer/value_counter.h"
#include "ingate/json/framer.h"
#include "ingate/json/key_table.h"
#include "ingate/schema/schema.h"

namespace ingate::infer {
namespace {

struct Path;

// As json::Key: the bytes that led to the next value last time, and need no parsing again.
struct Lead {
  std::array<char, json::Key::kLongestLead> bytes{};
  size_t size = 0;
  Path* next = nullptr;
};

struct Path {
  Lead after;
  // One counter remembers one class for each fast path, so each origin has its own.
  ValueCounter strings;
  ValueCounter others;
  Lead first;
  Path* elements = nullptr;
  /// For the keys past the limit.
  Path* members = nullptr;
  std::unordered_map<std::string_view, Path*> fields;
  Path* parent = nullptr;
  std::string name;
};

struct Value {
  Path* path;
  uint32_t begin;
  uint32_t size : 31;
  uint32_t escaped : 1;
};

struct CountedValue {
  Sighting* sighting;
};

class JsonCounter : public BlockParser, json::RecordReader {
 public:
  JsonCounter(const json::Syntax& syntax, Counting* counting)
      : counting_(counting),
        framer_(syntax),
        lexer_(framer_.lexer()),
        classifier_(counting->settings(), counting->readings()),
        most_keys_(counting->settings().most_keys()),
        predicts_(!syntax.allow.comments) {}

  void Parse(const TextBlock& block, ParsedBlock* out) override {
    text_ = block.text.data();
    paths_.clear();
    root_ = &paths_.emplace_back();
    counts_ = {};
    too_many_keys_ = false;
    framer_.Split(block, this, out);
    if (too_many_keys_ && !out->problem) out->problem = TooManyKeys();
    counts_.record = std::move(*Harvest(root_));
    counting_->Leave(out, std::move(counts_));
  }

 private:
  const char* Read(const char* at) override {
    values_.Clear();
    counted_.Clear();
    changed_leads_.clear();
    kept_paths_ = paths_.size();
    width_ = 0;
    out_of_room_ = false;
    if (counting_->counts_values()) return ReadObject(root_, at, 0);
    return CountKeys(at);
  }

  bool Keep(RecordSpan record) override {
    Note({}, {record.begin, record.line}, &counts_.widths[width_]);
    if (!counting_->Samples({text_ + record.begin, text_ + record.end})) {
      Forget(nullptr);
      return true;
    }
    ++counts_.sampled;
    too_many_keys_ |= out_of_room_;
    for (const Value& value : values_.span()) Count(value, record.line);
    return true;
  }

  // The keys of a bad record must not use up the limit.
  void Forget(const char* /*at*/) override {
    for (const CountedValue value : counted_.span()) --value.sighting->count;
    counted_.Clear();
    if (paths_.size() == kept_paths_) return;
    for (Lead* lead : changed_leads_) lead->size = 0;
    changed_leads_.clear();
    for (; paths_.size() > kept_paths_; paths_.pop_back()) {
      const Path* path = &paths_.back();
      Path* parent = path->parent;
      if (parent->elements == path) {
        parent->elements = nullptr;
      } else if (parent->members == path) {
        parent->members = nullptr;
      } else {
        parent->fields.erase(path->name);
      }
    }
  }

  const char* CountKeys(const char* at) {
    for (++at; at != nullptr; ++width_) {
      std::string_view key;
      bool escaped = false;
      at = lexer_.NextMember(at, width_ == 0, &key, &escaped);
      if (at == nullptr || key.empty()) break;
      at = lexer_.SkipValue(at, 1);
    }
    return at;
  }

  [[gnu::always_inline]] const char* ReadValue(Path* path, const char* at, int depth) {
    const char first = *at;
    bool escaped = false;
    const char* end = nullptr;
    Sighting* known = nullptr;
    if (first == '"') {
      end = lexer_.SkipString(at, &escaped);
      if (end == nullptr) return nullptr;
      if (!escaped && end - at > 2) {
        known = path->strings.FindExpected<Origin::kJsonString>(&classifier_, {at + 1, end - 1});
      }
    } else if (IsDigit(first) || first == '-' || first == 'n' || first == 't' || first == 'f') {
      end = lexer_.SkipWord(at);
      if (end == nullptr) return nullptr;
      known = path->others.FindExpected<Origin::kJsonWord>(&classifier_, {at, end});
    } else {
      return ReadUnusualValue(path, at, depth);
    }
    if (known != nullptr) [[likely]] {
      ++known->count;
      counted_.Append({known});
    } else {
      List(path, at, end, escaped);
    }
    return end;
  }

  const char* ReadUnusualValue(Path* path, const char* at, int depth) {
    at = lexer_.SkipSpace(at);
    const bool is_container = *at == '{' || *at == '[';
    out_of_room_ |= is_container && paths_.size() > kMostPaths;
    const char* end = !is_container || out_of_room_ ? lexer_.SkipValue(at, depth)
                      : *at == '{'                  ? ReadObject(path, at, depth)
                                                    : ReadArray(path, at, depth);
    List(path, at, end, true);
    return end;
  }

  [[gnu::always_inline]] void List(Path* path, const char* at, const char* end, bool escaped) {
    constexpr uint32_t kSizeBits = 0x7FFFFFFF;
    if (end == nullptr) return;
    values_.Append({path, static_cast<uint32_t>(at - text_),
                    static_cast<uint32_t>(end - at) & kSizeBits, escaped});
  }

  const char* ReadObject(Path* object, const char* at, int depth) {
    at = lexer_.Enter(at, depth++);
    int64_t width = 0;
    for (Lead* lead = &object->first; at != nullptr; ++width) {
      if (lead->size != 0 && json::SameStart(lead->bytes.data(), at, lead->size)) [[likely]] {
        at += lead->size;
      } else if (*at == '}') {
        ++at;
        break;
      } else {
        std::string_view key;
        bool escaped = false;
        const char* const begin = at;
        at = lexer_.NextMember(at, width == 0, &key, &escaped);
        if (at == nullptr || key.empty()) break;
        const auto size = static_cast<size_t>(at - begin);
        std::memcpy(lead->bytes.data(), begin, lead->bytes.size());
        lead->size = predicts_ && size <= lead->bytes.size() ? size : 0;
        lead->next = FieldOf(object, key[0] == '"' && !escaped ? key.substr(1, key.size() - 2)
                                                               : json::TextOf(key, &buffer_));
        if (paths_.size() > kept_paths_) changed_leads_.push_back(lead);
      }
      Path* const field = lead->next;
      at = ReadValue(field, at, depth);
      lead = &field->after;
    }
    width_ = width;  // The record itself ends last.
    return at;
  }

  const char* ReadArray(Path* array, const char* at, int depth) {
    at = lexer_.Enter(at, depth++);
    for (bool first = true, done = false; at != nullptr; first = false) {
      at = lexer_.NextElement(at, first, &done);
      if (at == nullptr || done) break;
      if (array->elements == nullptr) array->elements = NewPath(array);
      at = ReadValue(array->elements, at, depth);
    }
    return at;
  }

  Path* FieldOf(Path* object, std::string_view name) {
    if (const auto known = object->fields.find(name); known != object->fields.end()) {
      return known->second;
    }
    if (object->fields.size() >= (object == root_ ? size_t{kMaxColumns} : most_keys_)) {
      out_of_room_ |= object == root_;
      if (object->members == nullptr) object->members = NewPath(object);
      return object->members;
    }
    Path* field = NewPath(object);
    field->name = name;
    return object->fields[field->name] = field;
  }

  Path* NewPath(Path* parent) {
    Path* path = &paths_.emplace_back();
    path->parent = parent;
    return path;
  }

  [[gnu::always_inline]] void Count(const Value& value, uint32_t line) {
    const std::string_view token(text_ + value.begin, value.size);
    const Spot spot{value.begin, line};
    Path& path = *value.path;
    if (json::IsQuote(token[0])) {
      std::string_view text = token.substr(1, token.size() - 2);
      if (value.escaped) {
        char* const begin = unescaped_.Extend(token.size());
        text = {begin, json::Unescape(token, begin)};
      }
      if (text.empty()) {
        path.strings.Add(classifier_.Classify(Origin::kJsonString, text), text, spot);
      } else {
        path.strings.AddPadded<Origin::kJsonString>(&classifier_, text, spot);
      }
    } else if (token[0] == '{' || token[0] == '[') {
      path.others.Add({token[0] == '{' ? Kind::kObject : Kind::kArray}, token, spot);
    } else if (token[0] == 'n') {
      path.strings.Add({Kind::kNull}, token, spot);
    } else {
      path.others.AddPadded<Origin::kJsonWord>(&classifier_, token, spot);
    }
  }

  std::unique_ptr<Profile> Harvest(Path* path) const {
    if (path == nullptr) return nullptr;
    auto profile = std::make_unique<Profile>(Profile{.classes = path->strings.Take(),
                                                     .elements = Harvest(path->elements),
                                                     .members = Harvest(path->members)});
    for (const auto& [value_class, seen] : path->others.Take())
      profile->classes[value_class] += seen;
    for (const auto& [name, field] : path->fields) profile->fields.emplace(name, Harvest(field));
    if (path != root_) profile->LimitKeys(most_keys_);
    return profile;
  }

  Counting* counting_;
  json::Framer framer_;
  json::Lexer& lexer_;
  Classifier classifier_;
  const size_t most_keys_;
  const bool predicts_;
  std::string buffer_;
  Scratch<char> unescaped_;

  // The block being read.
  const char* text_ = nullptr;
  std::deque<Path> paths_;
  Path* root_ = nullptr;
  BlockCounts counts_;
  bool too_many_keys_ = false;

  // The record being read.
  Scratch<CountedValue> counted_;
  Scratch<Value> values_;
  std::vector<Lead*> changed_leads_;
  size_t kept_paths_ = 0;
  int64_t width_ = 0;
  bool out_of_room_ = false;
};

class Format : public json::FramedFormat {
 public:
  Format(json::Syntax syntax, Counting* counting)
      : FramedFormat(std::move(syntax)), counting_(counting) {}

  std::unique_ptr<BlockParser> MakeParser() const override {
    return std::make_unique<JsonCounter>(syntax(), counting_);
  }

 private:
  Counting* counting_;
};

}  // namespace

FileProblem TooManyKeys() {
  return {
      0, "TOO_MANY_COLUMNS",
      fmt::format("from about here, the records have more than {} different keys, or {} with "
                  "the nested ones. Write the contract by hand; other keys go to _rescued_data.",
                  WithCommas(kMaxColumns), WithCommas(kMostPaths))};
}

std::unique_ptr<TextFormat> MakeCountingFormat(json::Syntax syntax, Counting* counting) {
  return std::make_unique<Format>(std::move(syntax), counting);
}

}  // namespace ingate::infer
