#include "ingate/scan/block_reader.h"

#include <algorithm>
#include <utility>

namespace ingate {

Result<std::string_view> BlockReader::Read(const TextSource& source, int64_t begin, int64_t end) {
  ARROW_RETURN_NOT_OK(stop_.Check());
  buffer_.Clear();
  char* text = buffer_.Extend(end - begin);
  ARROW_ASSIGN_OR_RAISE(const size_t size,
                        source.input->ReadAt(begin, {text, static_cast<size_t>(end - begin)}));
  buffer_.Resize(size);
  return std::string_view(text, size);
}

Status BlockReader::Parse(const TextSource& source, int64_t begin, int64_t end,
                          int64_t unclosed_before) {
  if (format_ != source.format) {
    parser_ = source.format->MakeParser();
    format_ = source.format;
  }
  begin_ = begin;
  end_ = end;
  // The page past the end completes the digest, and shows whether the file ends here.
  ARROW_ASSIGN_OR_RAISE(const std::string_view text, Read(source, begin, end + kDigestPage));
  size_t size = std::min<size_t>(end - begin, text.size());
  if (size > 0 && text.substr(size - 1).starts_with("\r\n")) ++size;
  const char next = std::exchange(buffer_[size], '\0');
  parser_->Parse({text.substr(0, size), size == text.size(), unclosed_before - begin}, &block_);
  buffer_[size] = next;
  if (source.path_columns) source.path_columns->Fill(&block_);
  return Status::OK();
}

Result<bool> BlockReader::ReadNext(const TextSource& source, const BlockSource::Part& part) {
  ARROW_RETURN_NOT_OK(stop_.Check());
  ARROW_ASSIGN_OR_RAISE(const bool filled, part.fill(&block_));
  if (filled && source.path_columns) source.path_columns->Fill(&block_);
  return filled;
}

Status BlockReader::ParseNext(const TextSource& source, Cursor* cursor, int64_t end) {
  constexpr int64_t kWindow = 256 << 10;
  const int64_t begin = cursor->place.offset;
  ARROW_RETURN_NOT_OK(Parse(source, begin, end, cursor->unclosed_before));
  if (block_.consumed > 0 || block_.text.empty()) return Status::OK();

  const ReadWindow read = [&](int64_t offset) -> Result<TextWindow> {
    ARROW_ASSIGN_OR_RAISE(const std::string_view text, Read(source, offset, offset + kWindow));
    return TextWindow{text, std::ssize(text) < kWindow};
  };
  ARROW_ASSIGN_OR_RAISE(const RecordExtent extent,
                        source.format->Measure(begin, cursor->unclosed_before, read));
  if (extent.problem) return FailureOf(*extent.problem, source.path, cursor->place.line);
  cursor->unclosed_before = extent.unclosed_before;
  if (extent.end - begin > source.format->max_record_bytes()) {
    return ParseTooLarge(source, begin, extent);
  }
  ARROW_RETURN_NOT_OK(
      Parse(source, begin, std::max({end, extent.next, extent.seen}), cursor->unclosed_before));
  if (block_.consumed > 0) return Status::OK();
  return Unreadable("FILE_CHANGED", source.path + " changed while it was being read.");
}

Status BlockReader::ParseTooLarge(const TextSource& source, int64_t begin,
                                  const RecordExtent& extent) {
  const int64_t head_end = std::min<int64_t>(extent.end, begin + ParsedBlock::kTooLargeHead + 1);
  ARROW_ASSIGN_OR_RAISE(const std::string_view head, Read(source, begin, head_end));
  block_.Reset(head);
  block_.consumed = extent.next - begin;
  block_.lines = extent.lines;
  if (extent.is_comment) {
    block_.skipped.comment = extent.lines;
  } else {
    block_.records = 1;
    block_.AddTooLarge({0, static_cast<uint32_t>(head.size()), 0}, extent.end - begin,
                       source.format->max_record_bytes());
  }
  return Status::OK();
}

Digest BlockReader::DigestRange() const {
  return DigestPages({buffer_.data(), buffer_.size()}, begin_, end_);
}

}  // namespace ingate
