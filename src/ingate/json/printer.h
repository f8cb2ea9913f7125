#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "ingate/base/error.h"
#include "ingate/record/print_options.h"
#include "ingate/record/texts.h"

namespace ingate::json {

/// Turns values into JSON, a column at a time and from the leaves up. Safe to share among threads.
class Printer {
 public:
  /// As ValuePrinter::Print.
  using Spell = std::function<void(const Elements& values, Texts* out)>;

  static Result<Printer> Make(const PrintOptions& options);

  /// With values that are spelled in the caller's own way.
  Printer(const PrintOptions& options, Spell spell);

  /// Replaces `out` by each value's JSON, padded.
  void Print(const Elements& values, Texts* out) const { Print(values, 0, out); }

  /// Adds an object and then `line_end` to `out` for each row.
  void PrintObjects(std::span<const std::string> names, std::span<const Elements> columns,
                    std::string_view line_end, Texts* out) const;

 private:
  // `depth` counts the objects around the values.
  void Print(const Elements& values, int depth, Texts* out) const;
  void PrintObjects(std::span<const std::string> names, std::span<const Elements> columns,
                    int64_t rows, int depth, std::string_view after, Texts* out) const;
  void PrintCollections(const Elements& values, int depth, Texts* out) const;
  void PrintKeys(const Elements& keys, Texts* out) const;
  void SpellAsText(const Elements& values, Texts* out) const;
  void Quote(Texts* texts, Texts* out) const;
  void AppendString(std::string_view text, std::string* out) const;
  std::string LineAt(int depth) const;

  Spell spell_;
  bool ignore_null_fields_;
  bool pretty_;
  bool ascii_only_;
  bool spark_defaults_;
};

}  // namespace ingate::json
