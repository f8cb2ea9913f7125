#include "ingate/report/draft.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/characters.h"
#include "ingate/base/text.h"
#include "ingate/schema/schema.h"
#include "ingate/schema/type_names.h"

namespace ingate {
namespace {

// Whether every YAML reader takes it for text without quotes.
bool IsBareWord(std::string_view text) {
  constexpr std::array<std::string_view, 9> kSpecial = {"null", "true", "false", "yes", "no",
                                                        "on",   "off",  "y",     "n"};
  const auto is_plain = [](char c) { return IsNameByte(c) && (c & 0x80) == 0; };
  return !text.empty() && text[0] > '9' && std::ranges::all_of(text, is_plain) &&
         std::ranges::find(kSpecial, AsciiLower(text)) == kSpecial.end();
}

// `character` is one character of UTF-8.
uint32_t CodePointOf(std::string_view character) {
  const auto lead = static_cast<uint8_t>(character[0]);
  uint32_t code = character.size() == 1 ? lead : lead & (0x7FU >> character.size());
  for (const char c : character.substr(1)) code = (code << 6) | (c & 0x3F);
  return code;
}

std::string YamlText(std::string_view text) {
  if (IsBareWord(text)) return std::string(text);
  const std::string valid = AsUtf8(text);
  std::string out = "\"";
  for (std::string_view rest = valid; !rest.empty();) {
    size_t size = 1;
    while (size < rest.size() && !BeginsCharacter(rest[size])) ++size;
    const std::string_view character = rest.substr(0, size);
    rest.remove_prefix(size);
    if (character == "\"" || character == "\\") {
      (out += '\\') += character;
    } else if (character == "\t") {
      out += "\\t";
    } else if (Printable(character) == character) {
      out += character;
    } else {
      const uint32_t code = CodePointOf(character);
      out += code > 0xFFFF ? fmt::format("\\U{:08X}", code) : fmt::format("\\u{:04X}", code);
    }
  }
  return out + '"';
}

std::string Lines(const std::vector<std::string>& lines, std::string_view before) {
  std::string out;
  for (const std::string& line : lines) out += fmt::format("{}{}\n", before, line);
  return out;
}

std::string OptionValue(const std::string& name, const std::string& value) {
  // A list in JSON is one in YAML too.
  const bool is_list = name == "nullValues" && value.starts_with("[\"") && value.ends_with("\"]") &&
                       std::ranges::all_of(value, [](char c) { return c >= ' ' && c <= '~'; }) &&
                       value.find("\\u") == std::string::npos;
  return is_list || value == "true" || value == "false" ? value : YamlText(value);
}

std::string CountRow(std::string_view what, const Sighting& seen) {
  return fmt::format("  {:<20}{:>14}{:>14}\n", what, WithCommas(seen.count), seen.line);
}

std::string DescribeCounts(const FileOutline& outline) {
  constexpr size_t kMostRows = 30;
  if (outline.widths.empty() && outline.broken.empty()) return "";
  std::string out = fmt::format("\n  {:<20}{:>14}{:>14}\n", "", "records", "first line");
  std::vector<std::pair<int64_t, Sighting>> widths(outline.widths.begin(), outline.widths.end());
  std::ranges::stable_sort(widths, std::greater(), [](const auto& w) { return w.second.count; });
  const std::string_view noun = outline.is_json ? "key" : "field";
  Sighting others;
  for (size_t i = 0; i < widths.size(); ++i) {
    if (i < kMostRows) {
      out += CountRow(Counted(widths[i].first, noun), widths[i].second);
    } else {
      others += widths[i].second;
    }
  }
  if (others.count > 0) out += CountRow("other counts", others);
  for (const auto& [reason, seen] : outline.broken) out += CountRow("broken: " + reason, seen);
  return out;
}

}  // namespace

std::string ToContract(const Inference& inference) {
  std::string out =
      "# A draft contract. Values that do not fit their column go to the quarantine.\n";
  out += Lines(inference.remarks, "# - ");
  if (!inference.format.empty()) out += fmt::format("format: {}\n", YamlText(inference.format));
  out += "columns:\n";
  for (int column = 0; column < inference.schema->num_fields(); ++column) {
    const arrow::Field& field = *inference.schema->field(column);
    out += Lines(inference.column_remarks[column], "  # ");
    out += fmt::format("  - {{name: {}, type: {}}}\n", YamlText(field.name()),
                       YamlText(ToDdl(*field.type())));
  }
  if (!inference.options.empty()) out += "options:\n";
  for (const auto& [name, value] : inference.options) {
    out += fmt::format("  {}: {}\n", YamlText(name), OptionValue(name, value));
  }
  return out;
}

std::string ToDdl(const Inference& inference) { return ToDdl(*inference.schema); }

std::string Explain(const Inference& inference) {
  std::string out = Lines(inference.remarks, "");
  for (const auto& remarks : inference.column_remarks) out += Lines(remarks, "");
  for (const auto& [name, value] : inference.options) {
    out += fmt::format("load with the option {}={}\n", Printable(name), Printable(value));
  }
  return out;
}

std::string Describe(const FileOutline& outline) {
  constexpr size_t kLongestLine = 200;
  std::string out = Printable(outline.path) + "\n\n";
  for (size_t line = 0; line < outline.first_lines.size(); ++line) {
    out +=
        fmt::format("{:>4} | {}\n", line + 1, Printable(outline.first_lines[line], kLongestLine));
  }
  if (!outline.layout.empty()) out += '\n' + Lines(outline.layout, "  ");
  const SkippedLines& skipped = outline.skipped;
  if (skipped.blank > 0) out += fmt::format("  {}\n", Counted(skipped.blank, "blank line"));
  if (skipped.comment > 0) out += fmt::format("  {}\n", Counted(skipped.comment, "comment line"));
  if (skipped.header > 1) out += fmt::format("  {}\n", Counted(skipped.header, "header line"));
  return out + DescribeCounts(outline);
}

}  // namespace ingate
