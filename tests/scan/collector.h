// Scans text in memory, and keeps all that the scan hands on.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "ingate/scan/scan.h"
#include "support/seen_records.h"

namespace ingate {

// Text in memory that holds the scan to its promises, and counts what it reads.
class TextInput : public Input {
 public:
  explicit TextInput(std::string text) : text_(std::move(text)) {}

  Result<size_t> ReadAt(int64_t offset, std::span<char> out) override {
    if (offset < released_) return Status::Invalid("read after release");
    const size_t size = text_.copy(out.data(), out.size(), std::min<size_t>(offset, text_.size()));
    bytes_read += size;
    return size;
  }
  Status Release(int64_t offset) override {
    released_ = offset;
    return Status::OK();
  }
  std::optional<int64_t> size() const override { return std::nullopt; }
  int64_t StoredOffset(int64_t offset) const override { return offset; }
  bool decoded() const override { return false; }
  Result<Original> Undecode(int64_t, int64_t) override { return Status::Invalid("not decoded"); }
  Status CheckUnchanged() const override { return Status::OK(); }

  std::atomic<size_t> bytes_read = 0;

 private:
  std::string text_;
  std::atomic<int64_t> released_ = 0;
};

struct Scanned {
  std::vector<SeenRecord> records;
  int64_t counted = 0;
  SkippedLines skipped;
  Digest text;
  Digest record_digest;
  std::string failure;

  bool operator==(const Scanned&) const = default;
};

inline void PrintTo(const Scanned& scanned, std::ostream* out) {
  *out << testing::PrintToString(scanned.records) << scanned.failure;
}

class Collector : public ScanClient {
 public:
  Collector(const std::vector<std::string>& texts, std::shared_ptr<const TextFormat> format)
      : files(texts.size()), format_(std::move(format)) {
    for (const std::string& text : texts) inputs.push_back(std::make_shared<TextInput>(text));
  }

  std::vector<Scanned> Run(const arrow::Schema& schema, int64_t block_bytes, int threads) {
    columns_ = schema.num_fields();
    Must(Scan(files.size(), schema, {threads, block_bytes}, this));
    return files;
  }

  Result<TextSource> Open(size_t file) override {
    return TextSource{"file", inputs[file], format_};
  }

  Result<std::unique_ptr<BlockOutput>> Convert(size_t, const ParsedBlock& block) override {
    auto output = std::make_unique<Output>();
    output->records = RecordsOf(block, columns_);
    return output;
  }

  Status Take(size_t file, BlockOutput* output, Place place) override {
    EXPECT_EQ(file, closed_);
    for (const SeenRecord& record : static_cast<Output*>(output)->records) {
      files[file].records.push_back({record.line + place.line, record.begin + place.offset,
                                     record.end + place.offset, record.outcome});
    }
    return Status::OK();
  }

  Status Close(size_t file, Result<FileTotals> totals) override {
    EXPECT_EQ(file, closed_++);
    const FileTotals found = totals.ValueOr(FileTotals());
    files[file] = {files[file].records, found.records,       found.skipped,
                   found.text,          found.record_digest, totals.status().message()};
    return Status::OK();
  }

  Status Work() override { return Status::OK(); }

  std::vector<std::shared_ptr<TextInput>> inputs;
  std::vector<Scanned> files;

 private:
  struct Output : BlockOutput {
    std::vector<SeenRecord> records;
  };

  std::shared_ptr<const TextFormat> format_;
  size_t columns_ = 0;
  size_t closed_ = 0;
};

inline std::string Repeat(const std::string& text, size_t times) {
  std::string all;
  for (size_t i = 0; i < times; ++i) all += text;
  return all;
}

}  // namespace ingate
