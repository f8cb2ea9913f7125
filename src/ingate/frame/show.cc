#include "ingate/frame/show.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include <arrow/array/array_base.h>
#include <arrow/chunked_array.h>
#include <arrow/table.h>
#include <fmt/core.h>
#include <utf8proc.h>

#include "ingate/base/text.h"
#include "ingate/expr/characters.h"
#include "ingate/value/format.h"

namespace ingate::frame {
namespace {

using expr::FirstCharacters;

// The header, then the rows.
using Cells = std::vector<std::vector<std::string>>;

constexpr size_t kNarrowest = 3;

// Spark's escapes, and then ours for whatever else could act on a terminal.
std::string Escaped(std::string_view text) {
  constexpr std::string_view kControls = "\n\r\t\f\b\v\a";
  constexpr std::string_view kLetters = "nrtfbva";
  std::string escaped;
  for (const char byte : text) {
    const size_t control = kControls.find(byte);
    if (control != std::string_view::npos) escaped += '\\';
    escaped += control == std::string_view::npos ? byte : kLetters[control];
  }
  return Printable(escaped);
}

std::string Cut(std::string text, int most) {
  if (most <= 0 || FirstCharacters(text, most).size() == text.size()) return text;
  return most < 4 ? std::string(FirstCharacters(text, most))
                  : std::string(FirstCharacters(text, most - 3)) + "...";
}

// In a terminal's cells. The text is valid UTF-8.
size_t Width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    text.remove_prefix(utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                        std::ssize(text), &character));
    width += utf8proc_charwidth(character);
  }
  return width;
}

std::string Padded(const std::string& text, size_t width, bool to_right, char filler = ' ') {
  const std::string padding(width - std::min(width, Width(text)), filler);
  return to_right ? padding + text : text + padding;
}

Cells CellsOf(const arrow::Table& head, const ShowOptions& options, const TimeZone& zone) {
  Cells cells(1 + std::min(head.num_rows(), options.rows));
  for (int column = 0; column < head.num_columns(); ++column) {
    cells[0].push_back(Escaped(head.field(column)->name()));
    size_t row = 1;
    for (const auto& chunk : head.column(column)->chunks()) {
      for (int64_t i = 0; i < chunk->length() && row < cells.size(); ++i) {
        const std::string text = FormatValue(*chunk->data(), i, {.zone = zone, .shown = true});
        cells[row++].push_back(Cut(Escaped(text), options.truncate));
      }
    }
  }
  return cells;
}

std::string Footer(const arrow::Table& head, const ShowOptions& options) {
  if (head.num_rows() <= options.rows) return "";
  return fmt::format("only showing top {} {}", options.rows, options.rows == 1 ? "row" : "rows");
}

std::string Grid(const Cells& cells, bool to_right) {
  std::vector<size_t> widths(cells[0].size(), kNarrowest);
  for (const auto& row : cells) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], Width(row[i]));
  }
  std::string rule = widths.empty() ? "++" : "+";
  for (const size_t width : widths) rule += std::string(width, '-') + '+';
  rule += '\n';
  std::string text = rule;
  for (const auto& row : cells) {
    text += row.empty() ? "||" : "|";
    for (size_t i = 0; i < row.size(); ++i) text += Padded(row[i], widths[i], to_right) + '|';
    text += '\n';
    if (&row == &cells.front()) text += rule;
  }
  return text + rule;
}

std::string Records(const Cells& cells) {
  if (cells.size() == 1) return "(0 rows)";
  size_t names = kNarrowest;
  size_t values = kNarrowest;
  for (const auto& row : cells) {
    size_t& widest = &row == &cells.front() ? names : values;
    for (const std::string& cell : row) widest = std::max(widest, Width(cell));
  }
  std::string text;
  for (size_t row = 1; row < cells.size(); ++row) {
    text += Padded(fmt::format("-RECORD {}", row - 1), names + values + 5, false, '-') + '\n';
    for (size_t i = 0; i < cells[row].size(); ++i) {
      text += fmt::format(" {} | {} \n", Padded(cells[0][i], names, false),
                          Padded(cells[row][i], values, false));
    }
  }
  return text;
}

std::string HtmlText(std::string_view text) {
  std::string html;
  for (const char byte : text) {
    switch (byte) {
      case '<':
        html += "&lt;";
        break;
      case '>':
        html += "&gt;";
        break;
      case '&':
        html += "&amp;";
        break;
      case '"':
        html += "&quot;";
        break;
      default:
        html += byte;
    }
  }
  return html;
}

}  // namespace

std::string ToText(const arrow::Table& head, const ShowOptions& options, const TimeZone& zone) {
  const Cells cells = CellsOf(head, options, zone);
  return (options.vertical ? Records(cells) : Grid(cells, options.truncate > 0)) +
         Footer(head, options);
}

std::string ToHtml(const arrow::Table& head, const ShowOptions& options, const TimeZone& zone) {
  const Cells cells = CellsOf(head, options, zone);
  std::string html = "<table border='1'>\n";
  for (const auto& row : cells) {
    html += "<tr>";
    for (const std::string& cell : row) {
      html += fmt::format("<{0}>{1}</{0}>", &row == &cells.front() ? "th" : "td", HtmlText(cell));
    }
    html += "</tr>\n";
  }
  const std::string footer = Footer(head, options);
  return html + "</table>\n" + footer + (footer.empty() ? "" : "\n");
}

}  // namespace ingate::frame
