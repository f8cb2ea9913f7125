#include "ingate/json/printer.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

#include <arrow/type_traits.h>
#include <arrow/util/base64.h>
#include <fmt/format.h>
#include <utf8proc.h>

#include "ingate/base/text.h"
#include "ingate/record/value_printer.h"

namespace ingate::json {
namespace {

using arrow::Type;

/// Looks at eight bytes at a time. The text is padded.
bool NeedsEscapes(std::string_view text, bool ascii_only) {
  constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
  const auto below = [](uint64_t word, uint8_t limit) { return (word - (kOnes * limit)) & ~word; };
  for (size_t at = 0; at < text.size(); at += sizeof(uint64_t)) {
    const auto word = LoadUnaligned<uint64_t>(text.data() + at);
    uint64_t found = below(word, ' ') | below(word ^ (kOnes * '"'), 1) |
                     below(word ^ (kOnes * '\\'), 1) | (ascii_only ? word : 0);
    const size_t left = text.size() - at;
    if (left < sizeof(uint64_t)) found &= (uint64_t{1} << (8 * left)) - 1;
    if ((found & (kOnes << 7)) != 0) return true;
  }
  return false;
}

/// Spells the characters past ASCII as their UTF-16 units. Invalid bytes stay.
void AppendAsAscii(std::string_view text, std::string* out) {
  while (!text.empty()) {
    int32_t c = 0;
    const auto size =
        utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &c);
    if (size <= 1) {
      *out += text[0];
    } else if (c <= 0xFFFF) {
      fmt::format_to(std::back_inserter(*out), "\\u{:04X}", c);
    } else {
      fmt::format_to(std::back_inserter(*out), "\\u{:04X}\\u{:04X}", 0xD7C0 + (c >> 10),
                     0xDC00 + (c & 0x3FF));
    }
    text.remove_prefix(size <= 1 ? 1 : size);
  }
}

}  // namespace

Result<Printer> Printer::Make(const PrintOptions& options) {
  ARROW_ASSIGN_OR_RAISE(ValuePrinter printer, ValuePrinter::Make(options));
  return Printer(options, [printer = std::move(printer)](const Elements& values, Texts* out) {
    printer.Print(values, out);
  });
}

Printer::Printer(const PrintOptions& options, Spell spell)
    : spell_(std::move(spell)),
      ignore_null_fields_(options.ignore_null_fields.value_or(true)),
      pretty_(options.pretty),
      ascii_only_(options.ascii_only),
      spark_defaults_(options.spark_defaults) {}

std::string Printer::LineAt(int depth) const {
  return pretty_ ? '\n' + std::string(2 * depth, ' ') : "";
}

void Printer::AppendString(std::string_view text, std::string* out) const {
  if (!ascii_only_) {
    AppendJsonString(text, out);
    return;
  }
  std::string json;
  AppendJsonString(text, &json);
  AppendAsAscii(json, out);
}

void Printer::Quote(Texts* texts, Texts* out) const {
  texts->Pad();
  const auto count = static_cast<int64_t>(texts->size());
  out->Fill(count, texts->joined().size() + (2 * count), [&](int64_t i, char* at) {
    *at = '"';
    at = CopyPadded((*texts)[i], at + 1);
    *at = '"';
    return at + 1;
  });
  if (!NeedsEscapes(texts->joined(), ascii_only_)) return;
  std::string json;
  for (int64_t i = 0; i < count; ++i) {
    if (!NeedsEscapes((*texts)[i], ascii_only_)) continue;
    json.clear();
    AppendString((*texts)[i], &json);
    out->Replace(i, json);
  }
}

void Printer::SpellAsText(const Elements& values, Texts* out) const {
  spell_(values, out);
  if (values.type().id() != Type::BINARY) return;
  for (int64_t i = 0; i < values.count; ++i) out->Replace(i, arrow::util::base64_encode((*out)[i]));
}

void Printer::PrintKeys(const Elements& keys, Texts* out) const {
  Texts texts;
  const Type::type type = keys.type().id();
  if (arrow::is_nested(type)) {
    Print(keys, 0, &texts);
  } else if (spark_defaults_ && (type == Type::DATE32 || type == Type::TIMESTAMP)) {
    // Spark gives the number that it stores.
    arrow::ArrayData numbers = *keys.data;
    numbers.type = type == Type::DATE32 ? arrow::int32() : arrow::int64();
    spell_({&numbers, keys.start, keys.count}, &texts);
  } else {
    SpellAsText(keys, &texts);
  }
  Quote(&texts, out);
}

void Printer::PrintCollections(const Elements& values, int depth, Texts* out) const {
  const bool is_map = values.type().id() == Type::MAP;
  const Elements items = values.Items();
  Texts keys;
  Texts elements;
  if (is_map) PrintKeys(items.Field(0), &keys);
  Print(is_map ? items.Field(1) : items, is_map ? depth + 1 : depth, &elements);

  const std::string space = pretty_ ? " " : "";
  const std::string before_item = is_map ? LineAt(depth + 1) : space;
  const std::string after_items = is_map ? LineAt(depth) : space;
  std::string& text = *out->buffer();
  for (int64_t row = 0; row < values.count; ++row) {
    const int64_t first = values.offsets()[row] - items.start;
    const int64_t end = values.offsets()[row + 1] - items.start;
    text += is_map ? '{' : '[';
    for (int64_t at = first; at < end; ++at) {
      if (at > first) text += ',';
      if (pretty_) text += before_item;
      if (is_map) text.append(keys[at]).append(pretty_ ? " : " : ":");
      text += elements[at];
    }
    if (pretty_) text += first < end ? after_items : space;
    text += is_map ? '}' : ']';
    out->End();
  }
}

void Printer::PrintObjects(std::span<const std::string> names, std::span<const Elements> columns,
                           std::string_view line_end, Texts* out) const {
  PrintObjects(names, columns, columns[0].count, 0, line_end, out);
}

void Printer::PrintObjects(std::span<const std::string> names, std::span<const Elements> columns,
                           int64_t rows, int depth, std::string_view after, Texts* out) const {
  struct Member {
    /// With the comma before it. The first member's becomes the brace.
    Glue key;
    Texts values;
  };
  const Glue empty((pretty_ ? "{ }" : "{}") + std::string(after));
  const Glue end(LineAt(depth) + '}' + std::string(after));
  size_t bytes = rows * std::max(empty.size(), end.size());
  std::vector<Member> members;
  members.reserve(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    std::string key = ',' + LineAt(depth + 1);
    AppendString(AsUtf8(names[i]), &key);
    Member& member = members.emplace_back(Member{Glue(key + (pretty_ ? " : " : ":"))});
    Print(columns[i], depth + 1, &member.values);
    bytes += (rows * member.key.size()) + member.values.joined().size();
  }
  out->Fill(rows, bytes, [&](int64_t row, char* begin) {
    char* at = begin;
    for (size_t i = 0; i < members.size(); ++i) {
      if (ignore_null_fields_ && columns[i].IsNull(row)) continue;
      at = CopyPadded(members[i].values[row], members[i].key.CopyTo(at));
    }
    if (at == begin) return empty.CopyTo(at);
    *begin = '{';
    return end.CopyTo(at);
  });
}

void Printer::Print(const Elements& values, int depth, Texts* out) const {
  out->Clear();
  const Type::type type = values.type().id();
  if (type == Type::STRUCT) {
    std::vector<std::string> names;
    for (const auto& field : values.type().fields()) names.push_back(field->name());
    PrintObjects(names, values.Fields(), values.count, depth, "", out);
  } else if (type == Type::LIST || type == Type::MAP) {
    PrintCollections(values, depth, out);
  } else if (arrow::is_numeric(type) || arrow::is_decimal(type) || type == Type::BOOL) {
    spell_(values, out);
  } else {
    Texts texts;
    SpellAsText(values, &texts);
    Quote(&texts, out);
  }
  const bool is_float = arrow::is_floating(type);
  for (int64_t i = 0; i < values.count; ++i) {
    if (values.IsNull(i)) {
      out->Replace(i, "null");
    } else if (is_float && (*out)[i].back() > '9') {
      // JSON has no number for NaN and the infinities.
      out->Replace(i, fmt::format("\"{}\"", (*out)[i]));
    }
  }
  out->Pad();
}

}  // namespace ingate::json
