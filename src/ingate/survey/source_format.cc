#include "ingate/survey/source_format.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/options.h"
#include "ingate/base/text.h"

namespace ingate {
namespace {

constexpr std::array<std::string_view, 6> kNames = {"CSV",     "JSON", "text",
                                                    "Parquet", "ORC",  "Avro"};

constexpr auto kExtensions = std::to_array<std::pair<std::string_view, SourceFormat>>({
    {".csv", SourceFormat::kCsv},
    {".tsv", SourceFormat::kCsv},
    {".psv", SourceFormat::kCsv},
    {".json", SourceFormat::kJson},
    {".jsonl", SourceFormat::kJson},
    {".ndjson", SourceFormat::kJson},
    {".parquet", SourceFormat::kParquet},
    {".orc", SourceFormat::kOrc},
    {".avro", SourceFormat::kAvro},
});

std::optional<SourceFormat> FormatOfName(std::string_view path) {
  std::string name = AsciiLower(path);
  for (const std::string_view packed : {".gz", ".zst", ".bz2"}) {
    if (name.ends_with(packed)) name.resize(name.size() - packed.size());
  }
  for (const auto& [extension, format] : kExtensions) {
    if (name.ends_with(extension)) return format;
  }
  return std::nullopt;
}

std::string_view Name(SourceFormat format) { return kNames.at(static_cast<size_t>(format)); }

}  // namespace

Result<SourceFormat> ParseSourceFormat(std::string_view name) {
  return ParseEnum<SourceFormat>("format", name, {"csv", "json", "text", "parquet", "orc", "avro"});
}

std::optional<columnar::Format> ColumnarFormatOf(SourceFormat format) {
  if (format == SourceFormat::kParquet) return columnar::Format::kParquet;
  if (format == SourceFormat::kOrc) return columnar::Format::kOrc;
  if (format == SourceFormat::kAvro) return columnar::Format::kAvro;
  return std::nullopt;
}

Result<std::optional<SourceFormat>> FormatOfFiles(std::span<const SourceFile> files) {
  std::map<SourceFormat, size_t> counts;
  for (const SourceFile& file : files) {
    if (const auto format = FormatOfName(file.path)) ++counts[*format];
  }
  if (counts.empty()) return std::nullopt;
  const SourceFormat most =
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
  for (const SourceFile& file : files) {
    const SourceFormat format = FormatOfName(file.path).value_or(most);
    if (format == most) continue;
    return Refusal("MIXED_FORMATS",
                   fmt::format("{} is {} by its name, among {} files. Leave it out with the option "
                               "pathGlobFilter, or set the format if its name is wrong.",
                               Printable(file.path), Name(format), Name(most)));
  }
  return most;
}

Result<SourceFormat> FormatOfText(Input* input) {
  std::array<char, 1024> bytes{};
  ARROW_ASSIGN_OR_RAISE(const size_t size, input->ReadAt(0, bytes));
  std::string_view head(bytes.data(), size);
  if (head.starts_with("PAR1\x15")) return SourceFormat::kParquet;
  if (head.starts_with("Obj\1")) return SourceFormat::kAvro;
  // A header may start with "ORCID", but has no control bytes.
  if (head.starts_with("ORC") && std::ranges::any_of(head, [](uint8_t c) { return c < '\t'; })) {
    return SourceFormat::kOrc;
  }
  if (head.starts_with(kByteOrderMark)) head.remove_prefix(kByteOrderMark.size());
  head = Trim(head);
  if (head.starts_with('[')) head = Trim(head.substr(1));
  return head.starts_with('{') && Trim(head.substr(1)).starts_with('"') ? SourceFormat::kJson
                                                                        : SourceFormat::kCsv;
}

}  // namespace ingate
