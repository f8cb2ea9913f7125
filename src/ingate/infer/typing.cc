#include "ingate/infer/typing.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/infer/column_type.h"
#include "ingate/survey/verdict.h"

namespace ingate::infer {
namespace {

struct Node {
  std::string name;
  ColumnType type;
  std::vector<Node> children;
};

class Typist {
 public:
  Typist(const Settings& settings, Census* census)
      : settings_(settings), census_(*census), readings_(settings.read) {
    if (census->is_json) ArrangeKeys(&census->columns);
    for (Column& column : census->columns) {
      // The gate passes over an unnamed column that is empty, unless positions count.
      const bool is_filler = column.unnamed && column.profile->classes.empty() && !settings.spark &&
                             BindsByName(settings.read) &&
                             std::ranges::none_of(census->files, &FileLayout::repeats_name);
      if (!is_filler)
        roots_.push_back(MakeNode(column.name, column.name, std::move(column.profile)));
    }
  }

  Typing Choose() && {
    // Each round that changes anything takes a column a step towards STRING.
    while (!settings_.spark) {
      const std::vector<ColumnType*> types = TypesInUse();
      ChooseNullWords(types);
      if (SettleSpellings(types) && KeepWithinBudget(types)) break;
    }
    Typing typing;
    for (const Node& root : roots_) {
      std::vector<std::string> remarks;
      if (auto type = TypeOf(root, &remarks)) {
        typing.columns.push_back({arrow::field(root.name, std::move(type)), std::move(remarks)});
      }
    }
    for (size_t word = 0; word < kNullLikeWords.size(); ++word) {
      if (null_words_[word]) typing.null_words.emplace_back(kNullLikeWords[word].text);
    }
    return typing;
  }

 private:
  // Spark sorts keys by name. A contract lists them as they came, takes those that differ in letter
  // case for one, and cannot name the empty key.
  void ArrangeKeys(std::vector<Column>* keys) const {
    if (settings_.spark) return;
    std::vector<std::pair<Sighting, Column>> sorted;
    for (Column& key : *keys) {
      if (!key.name.empty()) sorted.emplace_back(key.profile->SumOfAll(), std::move(key));
    }
    std::ranges::sort(sorted,
                      [](const auto& a, const auto& b) { return a.first.IsBefore(b.first); });
    keys->clear();
    std::unordered_map<std::string, size_t> places;
    for (auto& [first, key] : sorted) {
      const auto [place, is_new] = places.emplace(FoldCase(key.name), keys->size());
      if (is_new) keys->push_back({.name = key.name});
      AddTo(&(*keys)[place->second].profile, std::move(key.profile), settings_.most_keys());
    }
  }

  Node MakeNode(std::string name, const std::string& path, std::unique_ptr<Profile> owned) {
    Profile& profile =
        *profiles_.emplace_back(owned ? std::move(owned) : std::make_unique<Profile>());
    Node node{std::move(name), ColumnType(path, profile, census_, settings_)};
    if (node.type.family() == Family::kArray) {
      node.children.push_back(MakeNode("", path + "[]", std::move(profile.elements)));
    } else if (node.type.family() == Family::kObject && profile.members) {
      // The pointer stays, as it marks the object as a MAP.
      auto members = std::make_unique<Profile>(std::move(*profile.members));
      node.children.push_back(MakeNode("", path + ".*", std::move(members)));
    } else if (node.type.family() == Family::kObject) {
      std::vector<Column> keys;
      keys.reserve(profile.fields.size());
      for (auto& [key, field] : profile.fields) keys.push_back({key, false, std::move(field)});
      ArrangeKeys(&keys);
      for (Column& key : keys) {
        node.children.push_back(MakeNode(key.name, path + '.' + key.name, std::move(key.profile)));
      }
    }
    return node;
  }

  static void ListTypes(std::vector<Node>* nodes, std::vector<ColumnType*>* types) {
    for (Node& node : *nodes) {
      types->push_back(&node.type);
      if (node.type.family() >= Family::kArray) ListTypes(&node.children, types);
    }
  }

  std::vector<ColumnType*> TypesInUse() {
    std::vector<ColumnType*> types;
    ListTypes(&roots_, &types);
    return types;
  }

  // nullValues holds for every column, so a word that may be meant as text must not be among text.
  void ChooseNullWords(const std::vector<ColumnType*>& types) {
    WordSet wanted;
    WordSet barred;
    for (const ColumnType* type : types) {
      const Profile& profile = type->profile();
      const bool among_text =
          type->family() == Family::kText &&
          profile.Sum([](const ValueClass& v) { return v.kind > Kind::kEmptyText; }).count > 0;
      for (const auto& [value, seen] : profile.classes) {
        if (value.kind != Kind::kNullLike) continue;
        if (type->family() > Family::kText) wanted.set(value.word);
        if (among_text && kNullLikeWords[value.word].may_be_text) barred.set(value.word);
      }
    }
    null_words_ = wanted & ~barred;
    for (ColumnType* type : types) type->set_null_words(null_words_);
  }

  // Holds the vote that a load would hold. Returns whether no column is ambiguous.
  bool SettleSpellings(const std::vector<ColumnType*>& types) const {
    arrow::FieldVector fields;
    Election election{.readings = &readings_};
    Ballot ballot;
    for (const ColumnType* type : types) {
      const auto column = static_cast<int32_t>(fields.size());
      fields.push_back(arrow::field(type->path(), type->ScalarType()));
      election.questions.push_back(readings_.QuestionFor(*fields.back()->type()));
      for (const auto& [value, seen] : type->profile().classes) {
        if (!type->Votes(value)) continue;
        ballot.Add(column, value.readings, {seen.count, seen.line, seen.example});
      }
    }
    const arrow::Schema schema(std::move(fields));
    election.schema = &schema;
    election.comma_separated = std::ranges::any_of(census_.files, [](const FileLayout& file) {
      return file.csv && file.csv->dialect.separator == ",";
    });
    const Verdict verdict = Decide(election, ballot);
    for (size_t column = 0; column < types.size(); ++column) {
      const bool is_integer = election.questions[column] == Question::kInteger;
      types[column]->set_reading(is_integer ? 0 : verdict.readings[column]);
    }
    for (const auto& [column, doubt] : verdict.doubts) types[column]->DistrustSpelling(doubt);
    return verdict.doubts.empty();
  }

  // By default a load is refused if it rejects more than half of the records. At worst each misfit
  // costs a record of its own. Returns whether all types stand.
  bool KeepWithinBudget(const std::vector<ColumnType*>& types) const {
    const int64_t bad = census_.AllBad().count;
    const int64_t good = census_.records - bad;
    const int64_t allowed =
        good <= bad
            ? 0
            : static_cast<int64_t>(static_cast<double>(census_.sampled) /
                                   static_cast<double>(good) * static_cast<double>(good - bad) / 2);
    std::vector<std::pair<int64_t, ColumnType*>> costs;
    int64_t total = 0;
    bool all_stand = true;
    for (ColumnType* type : types) {
      if (type->family() <= Family::kText) continue;
      if (type->MostValuesFit()) {
        total += costs.emplace_back(type->Misfits().count, type).first;
      } else {
        type->FallBack("no type fits most of its values");
        all_stand = false;
      }
    }
    std::ranges::stable_sort(costs, std::greater(), [](const auto& cost) { return cost.first; });
    for (const auto& [misfits, type] : costs) {
      if (total <= allowed) break;
      type->FallBack("more than half of the records might be rejected otherwise");
      total -= misfits;
      all_stand = false;
    }
    return all_stand;
  }

  // Null for a field that is left out.
  std::shared_ptr<arrow::DataType> TypeOf(const Node& node,
                                          std::vector<std::string>* remarks) const {
    const Family family = node.type.family();
    if (family == Family::kNone && census_.is_json && settings_.drop_field_if_all_null)
      return nullptr;
    std::ranges::move(node.type.Explain(), std::back_inserter(*remarks));
    if (family < Family::kArray) return node.type.ScalarType();
    if (family == Family::kArray || node.type.profile().members) {
      const auto inner = TypeOf(node.children[0], remarks);
      if (!inner) return nullptr;
      return family == Family::kArray ? arrow::list(inner) : arrow::map(arrow::utf8(), inner);
    }
    arrow::FieldVector fields;
    for (const Node& child : node.children) {
      if (auto type = TypeOf(child, remarks)) fields.push_back(arrow::field(child.name, type));
    }
    if (!fields.empty()) return arrow::struct_(fields);
    return settings_.spark || settings_.drop_field_if_all_null ? nullptr : arrow::utf8();
  }

  const Settings& settings_;
  const Census& census_;
  Readings readings_;
  std::vector<std::unique_ptr<Profile>> profiles_;
  std::vector<Node> roots_;
  WordSet null_words_;
};

}  // namespace

Typing ChooseTypes(const Settings& settings, Census* census) {
  return Typist(settings, census).Choose();
}

Status ApplyMode(const Census& census, const Settings& settings, Typing* typing) {
  const Sighting bad = census.AllBad();
  if (bad.count == 0 || settings.read.mode == ReadMode::kDropMalformed) return Status::OK();
  if (settings.read.mode == ReadMode::kFailFast) {
    return Refusal(
        "MALFORMED_RECORD_IN_PARSING",
        fmt::format("{}:{}: {} is not a JSON object. Without mode=FAILFAST it has no vote.",
                    Printable(census.files[bad.file].path), bad.line, Quoted(bad.example)));
  }
  auto& columns = typing->columns;
  const std::string& name = settings.corrupt_column;
  const auto place =
      std::ranges::find_if(columns, [&](auto& c) { return c.field->name() >= name; });
  if (place == columns.end() || place->field->name() != name) {
    columns.insert(place, {arrow::field(name, arrow::utf8())});
  }
  return Status::OK();
}

}  // namespace ingate::infer
