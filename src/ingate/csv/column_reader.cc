#include "ingate/csv/column_reader.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <variant>

#include <arrow/type.h>

#include "ingate/csv/field_text.h"
#include "ingate/record/utf8.h"

namespace ingate::csv {
namespace {

// One field of every row. It holds copies, which stay in registers across the loop's stores.
class Fields {
 public:
  Fields(const Layout& layout, size_t field, const RowTile& tile, const ParsedBlock& block)
      : text_(block.text.data()),
        ends_(tile.field_ends + field),
        first_fields_(tile.first_fields),
        first_in_row_(field == 0 ? block.rows.data() : nullptr),
        separator_size_(layout.dialect.separator.size()) {}

  std::string_view operator[](size_t row) const {
    const uint32_t* end = ends_ + first_fields_[row];
    const uint32_t begin =
        first_in_row_ != nullptr ? first_in_row_[row].begin : end[-1] + separator_size_;
    return {text_ + begin, *end - begin};
  }

 private:
  const char* text_;
  const uint32_t* ends_;
  const uint32_t* first_fields_;
  const RecordSpan* first_in_row_;
  uint32_t separator_size_;
};

}  // namespace

ColumnReader::ColumnReader(const Layout& layout, Binding binding)
    : layout_(layout),
      binding_(std::move(binding)),
      common_path_(!layout.null_words.AnyFits(binding_.parser)) {}

void ColumnReader::Read(const RowTile& tile, ParsedBlock* block) {
  std::visit([&](auto& parser) { ReadValues(parser, tile, block); }, binding_.parser);
}

template <typename Parser>
[[gnu::noinline]] void ColumnReader::ReadValues(Parser& parser, const RowTile& tile,
                                                ParsedBlock* block) {
  using Value = Parser::Value;
  const Fields fields(layout_, binding_.field, tile, *block);
  const char quote = layout_.dialect.quote;
  const bool common_path = common_path_;
  const size_t end = tile.end;
  auto* value = block->columns[binding_.column].template AddValues<Value>(end - tile.begin);
  for (size_t row = tile.begin; row < end; ++row, ++value) {
    const std::string_view raw = fields[row];
    if (raw.empty()) {
      *value = {};
      SetNull(row, block);
      continue;
    }
    std::string_view text = raw;
    if (raw[0] == quote && quote != '\0' && raw.size() > 2 && raw.back() == quote) {
      text = {raw.data() + 1, raw.size() - 2};
    }
    if (!common_path || !parser.ParseCommon(text, value)) [[unlikely]] {
      ReadUnusualValue(parser, raw, row, value, block);
    }
  }
}

template <typename Parser>
[[gnu::noinline]] void ColumnReader::ReadUnusualValue(Parser& parser, std::string_view raw,
                                                      size_t row, Parser::Value* value,
                                                      ParsedBlock* block) {
  const std::optional<std::string_view> text = Meaning(raw);
  if (!text || text->empty()) {
    *value = {};
    SetNull(row, block);
    return;
  }
  const Fit fit = parser.Parse(*text, value);
  if (fit == Fit::kFits) return;
  if (layout_.second_chance && layout_.second_chance(binding_.column, *text, value)) return;
  *value = {};
  block->columns[binding_.column].MarkNull(row);
  block->AddValueFault(row, binding_.column, CauseOf(fit), *text);
}

void ColumnReader::ReadValues(Verbatim /*parser*/, const RowTile& tile, ParsedBlock* block) {
  const Fields fields(layout_, binding_.field, tile, *block);
  const Dialect& dialect = layout_.dialect;
  const char quote = dialect.quote;
  const size_t end = tile.end;
  ColumnBuilder& column = block->columns[binding_.column];
  int32_t* text_end = column.AddTextEnds(end - tile.begin);
  Scratch<char>& text = column.text();
  char* base = text.data();
  size_t capacity = tile.check_text ? 0 : text.capacity();
  size_t size = text.size();
  for (size_t row = tile.begin; row < end; ++row) {
    const std::string_view raw = fields[row];
    const char* written = nullptr;
    // A space at either end may need trimming.
    if (!raw.empty() && size + raw.size() <= capacity &&
        std::min<uint8_t>(raw.front(), raw.back()) > ' ') [[likely]] {
      written = raw[0] == quote ? Unquote(dialect, raw, base + size) : CopyPadded(raw, base + size);
    }
    if (written != nullptr && written != base + size &&
        !layout_.null_words.Contains({base + size, written})) [[likely]] {
      size = written - base;
    } else if (raw.empty()) {
      SetNull(row, block);
    } else {
      text.Resize(size);
      ReadUnusualText(raw, row, tile.check_text, block);
      base = text.data();
      capacity = tile.check_text ? 0 : text.capacity();
      size = text.size();
    }
    *text_end++ = static_cast<int32_t>(size);
  }
  text.Resize(size);
}

void ColumnReader::ReadUnusualText(std::string_view raw, size_t row, bool check,
                                   ParsedBlock* block) {
  ColumnBuilder& column = block->columns[binding_.column];
  const std::optional<std::string_view> text = Meaning(raw);
  if (!text) {
    SetNull(row, block);
  } else if (check && column.type()->id() == arrow::Type::STRING && !IsUtf8(*text)) {
    column.MarkNull(row);
  } else {
    column.text().Append(text->data(), text->size());
  }
}

std::optional<std::string_view> ColumnReader::Meaning(std::string_view raw) {
  std::optional<std::string_view> text = FieldText(layout_.dialect, raw, &buffer_);
  if (text && text->empty() && layout_.empty_value) text = *layout_.empty_value;
  if (text && layout_.null_words.Contains(*text)) return std::nullopt;
  return text;
}

inline void ColumnReader::SetNull(size_t row, ParsedBlock* block) const {
  block->columns[binding_.column].MarkNull(row);
  if (binding_.required) block->AddValueFault(row, binding_.column, Cause::kNull);
}

}  // namespace ingate::csv
