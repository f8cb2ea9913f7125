#include "ingate/survey/file_kind.h"

#include <array>

#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view magic;
  std::string_view what;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {"\xD0\xCF\x11\xE0", "an old Excel workbook. Save the sheet as CSV"},
    {"PAR1\x15", "a Parquet file, not text"},
    {"Obj\1", "an Avro file, not text"},
    {"%PDF-", "a PDF document, not text"},
    {"\xFF\xFE\0\0"sv, "not UTF-8: it starts as UTF-32 does. Set the option encoding=UTF-32"},
    {"\xFF\xFE", "not UTF-8: it starts as UTF-16 does. Set the option encoding=UTF-16"},
    {"\xFE\xFF", "not UTF-8: it starts as UTF-16 does. Set the option encoding=UTF-16"},
});

}  // namespace

Status CheckIsText(std::string_view path, std::string_view head) {
  for (const auto& [magic, what] : kSignatures) {
    if (head.starts_with(magic)) {
      return Unreadable("NOT_A_TEXT_FILE", fmt::format("{} is {}.", Printable(path), what));
    }
  }
  return Status::OK();
}

}  // namespace ingate
