#include "ingate/expr/registry.h"

#include <cstdint>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/expr/syntax.h"

namespace ingate::expr {
namespace {

using Registry = std::map<std::string, Entry, std::less<>>;

std::vector<Function> AllFunctions() {
  std::vector<Function> all;
  for (const Family family :
       {CastFunctions(),   ArithmeticFunctions(), ComparisonFunctions(), ConditionalFunctions(),
        StringFunctions(), SearchFunctions(),     RegexFunctions(),      EncodingFunctions(),
        FormatFunctions(), JsonPathFunctions(),   DatetimeFunctions(),   TimestampFunctions(),
        MathFunctions(),   CollectionFunctions(), ArrayFunctions(),      StructFunctions(),
        HashFunctions(),   CheckFunctions(),      ParsingFunctions(),    PrintingFunctions()}) {
    all.insert(all.end(), family.begin(), family.end());
  }
  return all;
}

// A default in quotes may hold a comma.
std::string_view TakeParameter(std::string_view* list) {
  size_t size = 0;
  for (char quote = 0; size < list->size() && (quote != 0 || (*list)[size] != ','); ++size) {
    const char c = (*list)[size];
    if (quote == 0 ? c == '\'' || c == '"' : c == quote) quote = quote == 0 ? c : '\0';
  }
  const std::string_view parameter = Trim(list->substr(0, size));
  list->remove_prefix(std::min(size + 1, list->size()));
  return parameter;
}

Entry EntryOf(const Function& function) {
  Entry entry{.function = function};
  std::string_view list = function.signature.substr(function.signature.find('(') + 1);
  list.remove_suffix(1);
  while (!list.empty()) {
    const std::string_view parameter = TakeParameter(&list);
    if (parameter.starts_with('*') || parameter.starts_with("$*")) {
      entry.most = SIZE_MAX;
      break;
    }
    const size_t equals = parameter.find('=');
    const bool has_default = equals != std::string_view::npos;
    entry.defaults.push_back(has_default ? parameter.substr(equals + 1) : "");
    ++entry.most;
    if (!has_default && !parameter.ends_with('?')) entry.least = entry.most;
  }
  return entry;
}

const Registry& TheRegistry() {
  static const Registry kRegistry = [] {
    Registry registry;
    for (const Function& function : AllFunctions()) {
      const std::string_view name = function.signature.substr(0, function.signature.find('('));
      registry.emplace(AsciiLower(name), EntryOf(function));
    }
    return registry;
  }();
  return kRegistry;
}

}  // namespace

std::vector<Expr> Entry::DefaultsAfter(size_t count) const {
  std::vector<Expr> values;
  for (size_t i = count; i < defaults.size() && !defaults[i].empty(); ++i) {
    values.push_back(Expr::Sql(defaults[i]).ValueOrDie());
  }
  return values;
}

const Entry* FindFunction(std::string_view name) {
  const auto found = TheRegistry().find(AsciiLower(name));
  return found == TheRegistry().end() ? nullptr : &found->second;
}

Status UnknownFunction(std::string_view name) {
  std::vector<std::string_view> names;
  for (const auto& [known, entry] : TheRegistry()) names.emplace_back(known);
  return UsageError("UNRESOLVED_ROUTINE",
                    fmt::format("There is no function {} for single rows.{} To use one that is not "
                                "supported, hand the frame to DuckDB or Polars, which read it.",
                                Backticked(std::string(name)), DidYouMean(name, names)));
}

Result<Bound> BindFunction(const Expr& expr, std::string name, std::vector<Bound> args,
                           const Settings& settings) {
  const Entry* entry = FindFunction(name);
  if (entry == nullptr) return UnknownFunction(name);
  Call call(expr, std::move(name), std::move(args), settings);
  if (!entry->Takes(call.size())) {
    if (entry->most == SIZE_MAX) return call.WrongCount(fmt::format("{} or more", entry->least));
    if (entry->most == entry->least) return call.WrongCount(std::to_string(entry->least));
    return call.WrongCount(fmt::format("{} to {}", entry->least, entry->most));
  }
  for (const Expr& value : entry->DefaultsAfter(call.size())) {
    ARROW_ASSIGN_OR_RAISE(call.args.emplace_back(), Bind(value, {.settings = &settings}));
  }
  return entry->function.bind(call);
}

std::vector<std::string> Signatures() {
  std::vector<std::string> signatures;
  for (const Function& function : AllFunctions()) {
    if (!function.sql_only) signatures.emplace_back(function.signature);
  }
  return signatures;
}

}  // namespace ingate::expr
