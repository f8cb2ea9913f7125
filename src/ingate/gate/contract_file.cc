#include "ingate/gate/contract_file.h"

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/type.h>
#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "ingate/base/text.h"
#include "ingate/io/files.h"
#include "ingate/record/read_options.h"
#include "ingate/schema/column_names.h"
#include "ingate/schema/schema.h"

namespace ingate {
namespace {

class ContractReader {
 public:
  explicit ContractReader(const std::string& path) : path_(path) {}

  Result<ContractFile> Read(const std::string& text) && {
    try {
      ARROW_RETURN_NOT_OK(ForEachKey(YAML::Load(text), "a contract",
                                     std::bind_front(&ContractReader::ReadSetting, this)));
    } catch (const YAML::Exception& error) {
      return Mistake(error.mark, "This is not valid YAML: " + Printable(error.msg) + ".");
    }
    if (!contract_.columns.empty() && !contract_.settings.schema.empty()) {
      return Mistake({}, "Give either schema or columns, not both.");
    }
    ARROW_RETURN_NOT_OK(CheckAliases());
    return std::move(contract_);
  }

 private:
  // yaml-cpp misplaces an empty value, so mistakes are placed at the key.
  struct Entry {
    std::string key;
    YAML::Mark place;
    YAML::Node value;
  };

  Status Mistake(const YAML::Mark& place, std::string_view text) const {
    return UsageError("INVALID_CONTRACT",
                      fmt::format("{}:{}: {}", Printable(path_), place.line + 1, text));
  }

  Status Placed(const Entry& entry, const Status& status) const {
    return status.ok() ? status : Mistake(entry.place, status.message());
  }

  Status ForEachKey(const YAML::Node& node, std::string_view what,
                    const std::function<Status(const Entry&)>& read) const {
    if (!node.IsMap()) {
      return Mistake(node.IsNull() ? YAML::Mark() : node.Mark(),
                     fmt::format("Expected {}: lines of the form key: value.", what));
    }
    std::set<std::string> seen;
    for (const auto& pair : node) {
      const Entry entry{pair.first.Scalar(), pair.first.Mark(), pair.second};
      if (!seen.insert(entry.key).second) {
        return Mistake(entry.place, fmt::format("The key {} comes twice.", Quoted(entry.key)));
      }
      ARROW_RETURN_NOT_OK(read(entry));
    }
    return Status::OK();
  }

  Result<std::string> Text(const Entry& entry) const {
    if (entry.value.IsScalar()) return entry.value.Scalar();
    return Mistake(entry.place,
                   fmt::format("{} needs one value. Put it in quotes if it is empty, is the word "
                               "null or starts with a mark such as # or [.",
                               Printable(entry.key)));
  }

  // One value, or a list of them.
  Result<std::vector<std::string>> Texts(const Entry& entry) const {
    std::vector<std::string> texts;
    if (!entry.value.IsSequence()) {
      ARROW_ASSIGN_OR_RAISE(texts.emplace_back(), Text(entry));
      return texts;
    }
    for (const YAML::Node& item : entry.value) {
      ARROW_ASSIGN_OR_RAISE(texts.emplace_back(), Text({entry.key, entry.place, item}));
    }
    return texts;
  }

  Status ReadSetting(const Entry& entry) {
    LoadOptions& settings = contract_.settings;
    std::string name = entry.key;
    std::ranges::replace(name, '-', '_');
    if (name == "columns") return ReadColumns(entry);
    if (name == "options") {
      return ForEachKey(entry.value, "options", std::bind_front(&ContractReader::ReadOption, this));
    }
    if (name == "source" || name == "sources") return Texts(entry).Value(&settings.sources);
    if (name == "partition_by" && entry.value.IsSequence()) {
      return Texts(entry).Value(&settings.partition_by);
    }
    const Result<std::string> value = Text(entry);
    const Status status = SetLoadOption(name, value.ValueOr(""), &settings);
    const auto known = LoadSettings();
    const bool is_known = std::ranges::find(known, name, &LoadSetting::name) != known.end();
    return is_known && !value.ok() ? value.status() : Placed(entry, status);
  }

  Status ReadOption(const Entry& entry) {
    std::string value;
    if (entry.value.IsSequence() && AsciiEqualsIgnoreCase(entry.key, "nullValues")) {
      ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> words, Texts(entry));
      for (const std::string& word : words) {
        if (!value.empty()) value += ',';
        AppendJsonString(word, &value);
      }
      value = fmt::format("[{}]", value);
    } else {
      ARROW_ASSIGN_OR_RAISE(value, Text(entry));
    }
    contract_.settings.options.emplace_back(entry.key, value);
    return Placed(entry, ParseReadOptions({{entry.key, value}}).status());
  }

  Status ReadColumns(const Entry& entry) {
    if (!entry.value.IsSequence() || entry.value.size() == 0) {
      return Mistake(entry.place, "columns needs a list, each item with a name and a type.");
    }
    for (const auto& column : entry.value) ARROW_RETURN_NOT_OK(ReadColumn(column));
    return Status::OK();
  }

  Status ReadColumn(const YAML::Node& column) {
    std::string name;
    std::shared_ptr<arrow::DataType> type;
    bool required = false;
    std::vector<std::string> aliases;
    ARROW_RETURN_NOT_OK(ForEachKey(column, "a column", [&](const Entry& entry) -> Status {
      constexpr std::array<std::string_view, 4> kKeys = {"name", "type", "required", "aliases"};
      if (std::ranges::find(kKeys, entry.key) == kKeys.end()) {
        return Mistake(entry.place, fmt::format("A column has no key {}.{}", Quoted(entry.key),
                                                DidYouMean(entry.key, kKeys)));
      }
      if (entry.key == "aliases") return Texts(entry).Value(&aliases);
      ARROW_ASSIGN_OR_RAISE(const std::string text, Text(entry));
      if (entry.key == "required")
        return Placed(entry, ParseFlag(entry.key, text).Value(&required));
      if (entry.key == "name") {
        name = text;
        return Status::OK();
      }
      if (std::ranges::count(text, '(') > std::ranges::count(text, ')')) {
        return Mistake(entry.place,
                       "Between braces, a type with a comma needs quotes: 'DECIMAL(10,2)'.");
      }
      return Placed(entry, ParseType(text).Value(&type));
    }));
    if (name.empty() || !type) return Mistake(column.Mark(), "A column needs a name and a type.");
    if (!names_.insert(FoldCase(name)).second) {
      return Mistake(column.Mark(), fmt::format("The column {} comes twice.", Quoted(name)));
    }
    places_.push_back(column.Mark());
    contract_.columns.push_back(arrow::field(name, type, !required));
    contract_.aliases.push_back(std::move(aliases));
    return Status::OK();
  }

  Status CheckAliases() const {
    ColumnNames names(contract_.columns);
    for (int32_t column = 0; column < std::ssize(places_); ++column) {
      ARROW_RETURN_NOT_OK(
          Placed({.place = places_[column]}, names.AddAliases(column, contract_.aliases[column])));
    }
    return Status::OK();
  }

  const std::string& path_;
  std::set<std::string> names_;
  std::vector<YAML::Mark> places_;
  ContractFile contract_;
};

}  // namespace

Result<ContractFile> ReadContractFile(const std::string& path) {
  const Result<std::string> text = ReadWholeFile(path);
  if (!text.ok()) return UsageError("INVALID_CONTRACT", text.status().message());
  return ContractReader(path).Read(*text);
}

}  // namespace ingate
