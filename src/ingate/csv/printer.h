#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ingate/base/error.h"
#include "ingate/csv/dialect.h"
#include "ingate/record/print_options.h"
#include "ingate/record/texts.h"
#include "ingate/record/value_printer.h"

namespace ingate::csv {

/// Turns rows into CSV, a column at a time. Safe to share among threads.
class Printer {
 public:
  /// `line_end` follows each record.
  static Result<Printer> Make(const PrintOptions& options, std::string line_end);

  const Dialect& dialect() const { return dialect_; }

  std::string Header(std::span<const std::string> names) const;

  /// Whether a row of nulls would be a blank line, and so gets a pair of quotes.
  bool MayBeBlank(size_t columns) const;

  /// Adds a record for each row to `out`. `fields` is working memory.
  void Print(std::span<const Elements> columns, std::vector<Texts>* fields, Texts* out) const;

 private:
  Printer(const PrintOptions& options, Dialect dialect, ValuePrinter values, std::string line_end);

  void Spell(const Elements& values, Texts* out) const;
  void SpellNested(const Elements& values, Texts* out) const;
  void MakeFields(std::span<const Elements> columns, size_t column, Texts* texts) const;
  void AppendField(std::string_view text, bool is_first, std::string* out) const;
  std::string WordAsField(std::string_view word, bool is_first) const;
  bool NeedsQuotes(std::string_view text) const;
  bool HasMark(std::string_view text) const;

  Dialect dialect_;
  ValuePrinter values_;
  std::string line_end_;
  std::string null_word_;
  std::string empty_word_;
  char escape_escape_;
  bool quote_all_;
  bool escape_quotes_;
  /// See PrintOptions.
  bool spark_defaults_;
  /// Whether spaces at that end of a value get quotes, lest a reader trim them.
  bool guards_leading_;
  bool guards_trailing_;
  /// The bytes that may call for quotes wherever they stand.
  std::string marks_;
  std::array<bool, 256> is_mark_{};
};

}  // namespace ingate::csv
