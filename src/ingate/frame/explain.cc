#include "ingate/frame/explain.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <vector>

#include <fmt/format.h>

#include "ingate/base/text.h"
#include "ingate/schema/spark_types.h"

namespace ingate::frame {
namespace {

enum class Mode : uint8_t { kSimple, kExtended, kFormatted, kCost, kAnalyze };

// A plan as it will run: with what its consumer asks of it.
struct Node {
  Label label;
  std::vector<std::string> output;
  std::vector<Node> inputs;
  /// An estimate.
  int64_t bytes = 0;
  const Tally* tally = nullptr;
  int number = 0;
};

std::string Size(int64_t bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto size = static_cast<double>(bytes);
  size_t unit = 0;
  while (size >= 1024) {
    size /= 1024;
    ++unit;
  }
  return fmt::format("{:.1f} {}", size, kUnits[unit]);
}

// Without statistics, a plan is taken to keep all its inputs' rows, and its share of their columns.
int64_t Estimate(const Node& node) {
  if (node.label.bytes) return *node.label.bytes;
  if (node.label.rows) return *node.label.rows * 8 * std::ssize(node.output);
  double bytes = 0;
  for (const Node& input : node.inputs) {
    const double share = node.inputs.size() > 1 ? 1
                                                : static_cast<double>(node.output.size() + 1) /
                                                      static_cast<double>(input.output.size() + 1);
    bytes += static_cast<double>(input.bytes) * std::min(share, 1.0);
  }
  return static_cast<int64_t>(std::min(bytes, 0x1p62));
}

Result<Node> Build(const Plan& plan, const Demand& demand, const Tally* tally, bool use_cache,
                   int* numbered) {
  Node node{.tally = tally};
  for (size_t i = 0; i < demand.wanted.size(); ++i) {
    if (demand.wanted[i]) node.output.push_back(plan.output().attributes[i].field->name());
  }
  if (use_cache && UsesCache(plan, demand)) {
    node.label = {"InMemoryTableScan", {{"", Bracketed(node.output)}}};
    // One tally covers both the cache and the plan that fills it.
    const bool filled_now = tally != nullptr && !tally->from_cache;
    node.tally = filled_now ? nullptr : tally;
    ARROW_ASSIGN_OR_RAISE(
        node.inputs.emplace_back(),
        Build(plan, CacheDemand(plan), filled_now ? tally : nullptr, false, numbered));
  } else {
    ARROW_ASSIGN_OR_RAISE(node.label, plan.Describe(demand));
    const std::vector<Demand> asked = plan.Ask(demand);
    for (size_t i = 0; i < asked.size(); ++i) {
      const Tally* own = tally != nullptr && i < tally->inputs.size() ? &tally->inputs[i] : nullptr;
      ARROW_ASSIGN_OR_RAISE(node.inputs.emplace_back(),
                            Build(*plan.inputs()[i], asked[i], own, true, numbered));
    }
  }
  node.bytes = Estimate(node);
  node.number = ++*numbered;
  return node;
}

std::string OneLine(const Node& node) {
  std::string line = node.label.name;
  const char* separator = " ";
  for (const auto& [name, text] : node.label.details) {
    line += name.empty() ? " " + text : fmt::format("{}{}: {}", separator, name, text);
    if (!name.empty()) separator = ", ";
  }
  return line;
}

std::string WithCost(const Node& node) {
  const auto& rows = node.label.rows;
  return fmt::format("{}, Statistics(sizeInBytes={}{})", OneLine(node), Size(node.bytes),
                     rows ? fmt::format(", rowCount={}", *rows) : "");
}

std::string Numbered(const Node& node) {
  return fmt::format("{} ({})", node.label.name, node.number);
}

std::string Measured(const Node& node) {
  if (node.tally == nullptr) return "";
  const Tally& tally = *node.tally;
  int64_t rows_in = 0;
  int64_t own = tally.total_nanoseconds - tally.consumer_nanoseconds;
  for (const Tally& input : tally.inputs) {
    rows_in += input.rows;
    own += input.consumer_nanoseconds - input.total_nanoseconds;
  }
  std::string text;
  if (const auto& scan = tally.scan) {
    text = fmt::format("files: {}, bytes read: {}, records in: {}, rejected: {}, ",
                       WithCommas(scan->files), Size(scan->bytes), WithCommas(scan->records),
                       WithCommas(scan->rejected));
    if (scan->skipped_row_groups > 0) {
      text += fmt::format("row groups skipped: {}, ", WithCommas(scan->skipped_row_groups));
    }
  } else if (!tally.inputs.empty() && !tally.from_cache) {
    text = fmt::format("records in: {}, ", WithCommas(rows_in));
  }
  return fmt::format("{}records out: {}, bytes out: {}, time: {:.1f} ms", text,
                     WithCommas(tally.rows), Size(tally.bytes),
                     static_cast<double>(std::max<int64_t>(own, 0)) / 1e6);
}

void AppendTree(const Node& node, const std::string& head, const std::string& indent,
                std::string (*words)(const Node&), std::string* out) {
  *out += head + Printable(words(node)) + '\n';
  if (const std::string measured = Measured(node); !measured.empty()) {
    *out += fmt::format("{}{}    {}\n", indent, node.inputs.empty() ? ' ' : '|', measured);
  }
  for (const Node& input : node.inputs) {
    const bool last = &input == &node.inputs.back();
    AppendTree(input, indent + (last ? "+- " : ":- "), indent + (last ? "   " : ":  "), words, out);
  }
}

void AppendDetails(const Node& node, std::string* out) {
  for (const Node& input : node.inputs) AppendDetails(input, out);
  const std::string output = Bracketed(node.output);
  *out += fmt::format("\n({}) {}\nOutput [{}]: {}\n", node.number, node.label.name,
                      node.output.size(), Printable(output));
  for (const auto& [name, text] : node.label.details) {
    if (name.empty() && text == output) continue;
    *out += fmt::format("{}: {}\n", name.empty() ? "Arguments" : name, Printable(text));
  }
}

std::string Columns(const Plan& plan) {
  std::vector<std::string> columns;
  for (const auto schema = plan.output().VisibleSchema(); const auto& field : schema->fields()) {
    columns.push_back(fmt::format("{}: {}", field->name(), ToSimpleString(*field->type())));
  }
  return Printable(fmt::to_string(fmt::join(columns, ", ")));
}

}  // namespace

Result<std::string> Explain(const Plan& plan, std::string_view mode_name, const Action& action) {
  ARROW_ASSIGN_OR_RAISE(
      const Mode mode,
      ParseEnum<Mode>("mode", mode_name, {"simple", "extended", "formatted", "cost", "analyze"}));
  const Demand demand = WholeRows(plan.output());
  Tally tally;
  const auto start = std::chrono::steady_clock::now();
  if (mode == Mode::kAnalyze) {
    Stage discard(InTurn([](const Batch&) { return Status::OK(); }));
    ARROW_RETURN_NOT_OK(Execute(plan, demand, action, &discard, &tally));
  }
  const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;
  int numbered = 0;
  ARROW_ASSIGN_OR_RAISE(
      const Node root,
      Build(plan, demand, mode == Mode::kAnalyze ? &tally : nullptr, true, &numbered));

  std::string text;
  if (mode == Mode::kExtended) text = "== Analyzed Logical Plan ==\n" + Columns(plan) + "\n\n";
  if (mode == Mode::kCost) {
    text = "== Optimized Logical Plan ==\n";
    AppendTree(root, "", "", WithCost, &text);
    text += '\n';
  }
  text += "== Physical Plan ==\n";
  AppendTree(root, "", "", mode == Mode::kFormatted ? Numbered : OneLine, &text);
  if (mode == Mode::kFormatted) AppendDetails(root, &text);
  if (mode == Mode::kAnalyze) {
    text += fmt::format(
        "\n{} in {:.1f} ms on {}. A stage's time is processor time, on all threads.\n",
        Counted(tally.rows, "record"), spent.count(), Counted(action.runtime.threads, "thread"));
  }
  return text;
}

}  // namespace ingate::frame
