#include "ingate/source/text_file.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ingate/base/text.h"
#include "ingate/lines/format.h"
#include "ingate/survey/file_kind.h"
#include "ingate/survey/json_head.h"

namespace ingate::source {
namespace {

// Gives all of a file's text to one call of its format's parser.
class WholeFile final : public BlockSource {
 public:
  WholeFile(TextSource source, StopToken stop) : source_(std::move(source)), stop_(stop) {}

  Result<std::optional<Part>> NextPart() override {
    if (std::exchange(taken_, true)) return std::nullopt;
    return Part{
        0,
        [this, text = std::shared_ptr<Scratch<char>>()](ParsedBlock* out) mutable -> Result<bool> {
          if (text) return false;
          text = std::make_shared<Scratch<char>>();
          ARROW_RETURN_NOT_OK(Parse(text.get(), out));
          return true;
        }};
  }

 private:
  Status Parse(Scratch<char>* text, ParsedBlock* out) const {
    constexpr int64_t kLargestStep = 1 << 20;
    const size_t step = std::min(source_.input->size().value_or(kLargestStep) + 1, kLargestStep);
    const int64_t limit = source_.format->max_record_bytes();
    int64_t size = 0;
    for (size_t read = step; read == step; size += static_cast<int64_t>(read)) {
      ARROW_RETURN_NOT_OK(stop_.Check());
      const int64_t offset = source_.start.offset + size;
      ARROW_ASSIGN_OR_RAISE(read, source_.input->ReadAt(offset, {text->Extend(step), step}));
      ARROW_RETURN_NOT_OK(source_.input->Release(offset));
      if (size <= limit) text->Resize(text->size() + read);
    }
    (*text)[text->size()] = '\0';
    const std::string_view kept(text->data(), text->size());
    if (size <= limit) {
      source_.format->MakeParser()->Parse({kept, true}, out);
      return out->problem ? FailureOf(*out->problem, source_.path, 1) : Status::OK();
    }
    out->Reset(kept);
    out->records = 1;
    out->AddTooLarge({0, static_cast<uint32_t>(kept.size()), 0}, size, limit);
    return Status::OK();
  }

  TextSource source_;
  StopToken stop_;
  bool taken_ = false;
};

// JSON starts with an ASCII character, so its zeros tell a wide encoding if no mark does.
std::string_view WideEncodingOf(std::string_view json) {
  using namespace std::string_view_literals;
  if (json.size() < 4) return "";
  if (json.starts_with("\0\0"sv)) return "UTF-32BE";
  if (json.substr(2).starts_with("\0\0"sv)) return "UTF-32LE";
  if (json.starts_with("\xFE\xFF") || json[0] == '\0') return "UTF-16BE";
  return json.starts_with("\xFF\xFE") || json[1] == '\0' ? "UTF-16LE" : "";
}

// As in Spark, a whole file of JSON needs no option for UTF-16 and UTF-32.
Result<TextSource> Open(const SourceFile& file, const Options& options, StopToken stop,
                        std::string_view detected = "") {
  const std::string encoding(detected.empty() ? options.read.encoding : detected);
  TextSource source{.path = file.path};
  ARROW_ASSIGN_OR_RAISE(source.input, Input::Open(file, encoding, stop));
  std::array<char, 8> bytes{};
  ARROW_ASSIGN_OR_RAISE(const size_t size, source.input->ReadAt(0, bytes));
  const std::string_view head(bytes.data(), size);
  if (options.format == SourceFormat::kJson && options.read.multi_line == true &&
      encoding.empty() && !WideEncodingOf(head).empty()) {
    return Open(file, options, stop, WideEncodingOf(head));
  }
  ARROW_RETURN_NOT_OK(CheckIsText(file.path, head));
  if (head.starts_with(kByteOrderMark)) source.start.offset = kByteOrderMark.size();
  return source;
}

}  // namespace

Result<TextSource> OpenJsonFile(const SourceFile& file, const Options& options, StopToken stop,
                                const JsonFormat& format) {
  const ReadOptions& read = options.read;
  ARROW_ASSIGN_OR_RAISE(TextSource source, Open(file, options, stop));
  json::Syntax syntax{
      .allow = read.json, .max_record_bytes = read.max_record_bytes, .array_is_one_record = true};
  if (read.multi_line != true) {
    syntax.line_separator = read.line_separator;
    source.format = format(syntax);
    return source;
  }
  std::array<char, 1> byte{};
  ARROW_ASSIGN_OR_RAISE(const size_t past_limit,
                        source.input->ReadAt(source.start.offset + read.max_record_bytes, byte));
  if (past_limit > 0) {
    ARROW_ASSIGN_OR_RAISE(const JsonHead head, ReadJsonHead(file.path, source.input.get(), read));
    if (head.syntax.framing == json::Framing::kArray) {
      source.start = head.start;
      source.format = format(head.syntax);
      return source;
    }
  }
  syntax.framing = json::Framing::kWhole;
  source.format = format(syntax);
  source.blocks = std::make_shared<WholeFile>(source, stop);
  return source;
}

Result<TextSource> OpenTextFile(const SourceFile& file, const Options& options, StopToken stop) {
  ARROW_ASSIGN_OR_RAISE(TextSource source, Open(file, options, stop));
  source.format = lines::MakeFormat({.line_separator = options.read.line_separator,
                                     .max_record_bytes = options.read.max_record_bytes,
                                     .whole = options.whole_text});
  if (options.whole_text) {
    source.start = {};
    source.blocks = std::make_shared<WholeFile>(source, stop);
  }
  return source;
}

}  // namespace ingate::source
