#include <algorithm>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/infer/census.h"
#include "ingate/infer/infer.h"
#include "ingate/record/fault.h"

namespace ingate {
namespace {

Status ReadFirstLines(Input* input, int count, std::vector<std::string>* lines) {
  constexpr size_t kMostBytes = 1 << 20;
  constexpr size_t kLongestLine = 4096;
  std::string buffer(kMostBytes, '\0');
  ARROW_ASSIGN_OR_RAISE(const size_t size, input->ReadAt(0, buffer));
  for (std::string_view text(buffer.data(), size); !text.empty() && std::ssize(*lines) < count;) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    lines->emplace_back(FirstBytes(line, kLongestLine));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
  }
  return Status::OK();
}

}  // namespace

Result<FileOutline> RunPeek(const InferOptions& options, int lines) {
  ARROW_ASSIGN_OR_RAISE(const auto settings, infer::ParseSettings(options.options, false));
  ARROW_ASSIGN_OR_RAISE(const auto files, infer::ListFiles(options, settings));
  if (files.size() != 1) {
    return UsageError("ONE_FILE_REQUIRED", fmt::format("The source holds {}. Name one to peek at.",
                                                       Counted(std::ssize(files), "file")));
  }
  FileOutline outline{.path = files[0].path};
  const infer::CensusPlan plan{.values = false, .preview = [&](Input* input) {
                                 return ReadFirstLines(input, lines, &outline.first_lines);
                               }};
  infer::Census census;
  outline.failure = TakeCensus(files, options, settings, plan, &census);
  if (outline.first_lines.empty() || KindOf(outline.failure) == ErrorKind::kInterrupted) {
    ARROW_RETURN_NOT_OK(outline.failure);
  }
  outline.layout = census.files[0].Describe();
  outline.is_json = census.files[0].json.has_value();
  outline.widths = std::move(census.widths);
  outline.broken = std::move(census.bad);
  outline.broken.erase(std::string(ReasonName(Cause::kFieldCount)));
  outline.skipped = census.skipped;
  return outline;
}

}  // namespace ingate
