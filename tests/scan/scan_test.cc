#include "ingate/scan/scan.h"

#include <regex>
#include <string>
#include <vector>

#include "ingate/csv/format.h"
#include "scan/collector.h"
#include "support/csv_text.h"

namespace ingate {
namespace {

class ScanTest : public testing::Test {
 protected:
  std::vector<Scanned> Read(const std::vector<std::string>& texts, const csv::Layout& layout,
                            int64_t block_bytes, int threads) {
    Collector collector(texts, csv::MakeFormat(layout));
    collector.Run(*schema, block_bytes, threads);
    bytes_read = collector.inputs[0]->bytes_read;
    return collector.files;
  }

  std::shared_ptr<arrow::Schema> schema = Must(ParseSchema(kDirtySchema));
  std::mt19937 random{3};
  size_t bytes_read = 0;
};

TEST_F(ScanTest, TargetsBlockSizesAndThreadsAgreeWithTheScalarReference) {
  for (const OptionList& options : DirtyOptions()) {
    csv::Layout layout = LayoutOf(*schema, options);
    std::vector<std::string> texts(12);
    for (std::string& text : texts) text = DirtyCsv(random, layout.dialect);
    layout.simd = false;
    const std::vector<Scanned> reference = Read(texts, layout, 1 << 20, 1);
    ASSERT_EQ(Read(texts, layout, 1, 1), reference);
    layout.simd = true;
    ForEachSimdTarget([&] {
      for (const int64_t block_bytes : {1 + (random() % 20), 21 + (random() % 300), 1UL << 20}) {
        for (const int threads : {1, 5}) {
          ASSERT_EQ(Read(texts, layout, block_bytes, threads), reference)
              << block_bytes << " bytes a block, " << threads << " threads";
        }
      }
    });
  }
}

// The documented quote rules as one expression, which shares nothing with the parser: a record is
// well-formed fields up to a line end or, failing that, one line.
size_t RecordLength(const std::string& text, size_t begin) {
  static const std::string kField = R"((?:[ \t]*"(?:[^"]|"")*"[ \t]*|(?![ \t]*")[^,\r\n]*))";
  static const std::regex kRecord(kField + "(?:," + kField + R"()*(?=[\r\n]|$))");
  std::cmatch match;
  if (std::regex_search(&text[begin], text.data() + text.size(), match, kRecord,
                        std::regex_constants::match_continuous)) {
    return match.length();
  }
  return std::min(text.find_first_of("\r\n", begin), text.size()) - begin;
}

TEST_F(ScanTest, EveryByteBelongsToARecordOrACountedLine) {
  const std::regex line_end("\r\n|\r|\n");
  const std::regex blank(R"([ \t]*(""[ \t]*)?(,[ \t]*(""[ \t]*)?)*)");
  const std::regex header(R"( *id *, *note *, *tag *)");
  const csv::Layout layout = LayoutOf(*schema, {});
  int damaged_headers = 0;
  for (int round = 0; round < 300; ++round) {
    const std::string text = DirtyCsv(random, layout.dialect);
    SCOPED_TRACE(text);
    const Scanned scanned = Read({text}, layout, 1 + (random() % 400), 1 + (round % 3))[0];
    if (scanned.failure.starts_with("[HEADER_REORDERED]")) {
      ASSERT_LT(++damaged_headers, 30);
      continue;
    }
    ASSERT_EQ(scanned.counted, scanned.records.size());
    auto record = scanned.records.begin();
    SkippedLines skipped;
    int64_t line = 1;
    for (size_t at = 0; at < text.size();) {
      const std::string bytes = text.substr(at, RecordLength(text, at));
      if (std::regex_match(bytes, blank)) {
        ++skipped.blank;
      } else if (std::regex_match(bytes, header)) {
        ++skipped.header;
      } else {
        ASSERT_NE(record, scanned.records.end());
        ASSERT_EQ(std::tuple(record->line, record->begin, record->end),
                  std::tuple(line, at, at + bytes.size()));
        ++record;
      }
      line += 1 + std::distance(std::sregex_iterator(bytes.begin(), bytes.end(), line_end), {});
      at += bytes.size();
      at += text.compare(at, 2, "\r\n") == 0 ? 2 : 1;
    }
    ASSERT_EQ(record, scanned.records.end());
    ASSERT_EQ(scanned.skipped, skipped);
  }
}

TEST_F(ScanTest, StrayQuotesOnEveryLineAreReadAFewTimesAtMost) {
  // From any line, the quotes pair up until the end of the file, and fail there.
  const std::string text = Repeat("1\",\"a\n", 100'000);
  const Scanned scanned = Read({text}, LayoutOf(*schema, {}), 32 << 10, 2)[0];
  EXPECT_EQ(scanned.counted, 100'000);
  EXPECT_EQ(scanned.records.back().outcome, "!quote@1");
  EXPECT_LT(bytes_read, 12 * text.size());
}

TEST_F(ScanTest, AQuoteIsFollowedPastTheRecordLimit) {
  const csv::Layout layout = LayoutOf(*schema, {{"maxRecordBytes", "2000"}});
  const std::string lines = Repeat("2,b,c\n", 60'000);
  const auto files = Read({"1,\"a\n" + lines, "1,\"a\n" + lines + "\",c\n3,d,e"}, layout, 4096, 3);
  EXPECT_EQ(files[0].counted, 60'001);
  EXPECT_THAT(files[1].records,
              testing::ElementsAre(SeenRecord{1, 0, ParsedBlock::kTooLargeHead, "!too_large"},
                                   SeenRecord{60'003, 360'009, 360'014, "3|d|e"}));
}

TEST_F(ScanTest, AFailedFileDoesNotStopTheNext) {
  const std::string lines = Repeat("2,b,c\n", 500);
  const auto files = Read({lines + "tag,id,note\n" + lines, lines}, LayoutOf(*schema, {}), 64, 4);
  EXPECT_THAT(files[0].failure, testing::StartsWith("[HEADER_REORDERED] file:501:"));
  EXPECT_EQ(files[1].counted, 500);
}

// Run records store digests, so their values must never change.
TEST_F(ScanTest, DigestsKnowTheTextAndTheRecords) {
  const std::string first = Repeat("1,a,b\n", 1000);
  const std::string second = Repeat("2,\"c\nd\",e\nx\n", 1000);
  const auto files = Read({first + second, second + "\r\n\n" + first, first + second + "3,,f"},
                          LayoutOf(*schema, {}), 1000, 2);
  TextInput whole(first + second);
  EXPECT_EQ(Must(DigestText(&whole, {})), files[0].text);
  EXPECT_EQ(ToString(files[0].text), "18000-b3ae620964d2d8d1");
  EXPECT_EQ(ToString(files[0].record_digest), "3000-3220eb401ada57a0");
  EXPECT_NE(files[1].text, files[0].text);
  EXPECT_EQ(files[1].record_digest, files[0].record_digest);
  EXPECT_NE(files[2].record_digest, files[0].record_digest);
}

}  // namespace
}  // namespace ingate
