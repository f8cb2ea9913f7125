#include "ingate/io/input.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <future>
#include <random>
#include <thread>
#include <vector>

#include <arrow/util/compression.h>

#include "ingate/base/parallel.h"
#include "ingate/io/decompress.h"
#include "ingate/io/spool.h"
#include "support/testing.h"

namespace ingate {
namespace {

using namespace std::string_literals;

struct Packing {
  arrow::Compression::type codec;
  Compression compression;
  std::string name;
};

const Packing kGzip = {arrow::Compression::GZIP, Compression::kGzip, "a.csv.gz"};
const Packing kZstd = {arrow::Compression::ZSTD, Compression::kZstd, "a.csv.zst"};
const Packing kBzip2 = {arrow::Compression::BZ2, Compression::kBzip2, "a.csv.bz2"};

std::string Pack(const Packing& packing, std::string_view text) {
  const auto codec = Must(arrow::util::Codec::Create(packing.codec, 1));
  const auto compressor = Must(codec->MakeCompressor());
  std::string packed(text.size() + 1000, '\0');
  auto* out = reinterpret_cast<uint8_t*>(packed.data());
  int64_t size = 0;
  while (!text.empty()) {
    const auto step =
        Must(compressor->Compress(std::ssize(text), reinterpret_cast<const uint8_t*>(text.data()),
                                  std::ssize(packed) - size, out + size));
    text.remove_prefix(step.bytes_read);
    size += step.bytes_written;
  }
  packed.resize(size + Must(compressor->End(std::ssize(packed) - size, out + size)).bytes_written);
  return packed;
}

std::string Numbers(size_t size) {
  std::mt19937 random(size);
  std::string text;
  while (text.size() < size) text += std::to_string(random()) + (random() % 8 == 0 ? "\n" : ",");
  return text.substr(0, size);
}

template <typename Reader>
Result<std::string> Read(Reader& reader, int64_t offset, size_t size) {
  std::string text(size, '\0');
  ARROW_ASSIGN_OR_RAISE(const size_t count, reader.ReadAt(offset, text));
  return text.substr(0, count);
}

Result<std::string> ReadAll(Input& input, size_t step = 100'000) {
  for (std::string text;;) {
    ARROW_ASSIGN_OR_RAISE(const std::string part, Read(input, std::ssize(text), step));
    text += part;
    ARROW_RETURN_NOT_OK(input.Release(std::ssize(text)));
    if (part.size() < step) return text;
  }
}

/// Yields `text` at most `step` bytes at a time, and calls `before_read` with each offset.
class TextStream final : public Stream {
 public:
  TextStream(std::string text, size_t step, std::function<void(size_t)> before_read = {})
      : text_(std::move(text)), step_(step), before_read_(std::move(before_read)) {}

  Result<size_t> Read(std::span<char> out) override {
    if (before_read_) before_read_(offset_);
    const size_t count = text_.copy(out.data(), std::min(step_, out.size()), offset_);
    offset_ += count;
    return count;
  }

  int64_t stored_offset() const override { return static_cast<int64_t>(offset_); }

 private:
  std::string text_;
  size_t step_;
  std::function<void(size_t)> before_read_;
  size_t offset_ = 0;
};

class InputTest : public testing::Test {
 protected:
  std::unique_ptr<Input> Open(std::string_view name, std::string_view content,
                              const std::string& encoding = "") {
    std::filesystem::remove(temp / name);  // Truncating a file would flush it.
    return Must(Input::Open({.path = temp.Write(name, content)}, encoding));
  }

  TempFolder temp;
};

TEST_F(InputTest, EveryPackingAtEveryReadSize) {
  const std::string text = Numbers(600'000);
  std::vector<std::string> files = {text};
  for (const Packing& packing : {kGzip, kZstd, kBzip2}) {
    files.push_back(Pack(packing, text));
    files.push_back(Pack(packing, "") + Pack(packing, text.substr(0, 1000)) + "\0\0"s +
                    Pack(packing, text.substr(1000)) + std::string(200'000, '\0'));
  }
  for (const std::string& file : files) {
    for (const size_t step : {97, 16'384, 262'144, 600'000, 1'000'000}) {
      const auto input = Open("any.name", file);
      EXPECT_EQ(input->size().has_value(), file == text);
      EXPECT_TRUE(Must(ReadAll(*input, step)) == text) << step;
      EXPECT_EQ(Must(Read(*input, 700'000, 10)), "");
      EXPECT_EQ(input->StoredOffset(600'000), file.size());
      Must(input->CheckUnchanged());
    }
  }
}

TEST_F(InputTest, MembersMayBeCutAnywhereBetweenReads) {
  const std::string text = Numbers(3000);
  for (const Packing& packing : {kGzip, kZstd, kBzip2}) {
    std::string member = Pack(packing, text);
    if (packing.name == kGzip.name) {
      member[3] = 4 | 8 | 16;  // An extra field, a name and a comment.
      member.insert(10, "\3\0abcname.csv\0comment\0"s);
    }
    const std::string file = member + Pack(packing, "") + Pack(packing, "x") + member;
    for (size_t step = 1; step < 40; ++step) {
      Spool spool(
          Must(Decompress(std::make_unique<TextStream>(file, step), packing.compression, "")),
          1 << 20, {});
      EXPECT_TRUE(Must(Read(spool, 0, 10'000)) == text + "x" + text) << packing.name << step;
    }
  }
}

TEST_F(InputTest, EveryTruncationIsRefused) {
  for (const Packing& packing : {kGzip, kZstd, kBzip2}) {
    const std::string member = Pack(packing, Numbers(400));
    for (size_t size = 0; size < 2 * member.size(); ++size) {
      if (size == member.size()) continue;
      EXPECT_THAT(ReadAll(*Open(packing.name, (member + member).substr(0, size))),
                  testing::AllOf(FailsWith(ErrorKind::kUnreadable, "truncated"),
                                 FailsWith(ErrorKind::kUnreadable, temp / packing.name)))
          << size;
    }
  }
}

TEST_F(InputTest, DamageIsRefused) {
  for (const Packing& packing : {kGzip, kZstd, kBzip2}) {
    const std::string file = Pack(packing, Numbers(400));
    for (const std::string& tail : {"\n"s, "1,2,3\n"s, "\0\0\0x,y,z"s}) {
      EXPECT_THAT(ReadAll(*Open("a", file + tail)), FailsWith(ErrorKind::kUnreadable, "damaged"));
    }
  }
  for (const Packing& packing : {kGzip, kBzip2}) {
    for (const size_t from_end : {3, 6, 50}) {
      std::string file = Pack(packing, Numbers(400));
      file[file.size() - from_end] ^= 1;
      EXPECT_THAT(ReadAll(*Open("a", file)), FailsWith(ErrorKind::kUnreadable, "damaged"));
    }
  }
}

TEST_F(InputTest, GoesByMagicBytes) {
  for (const char* text : {"", "B", "BZh", "BZh9,name\n1,2\n", "PK,name\n"}) {
    EXPECT_EQ(Must(ReadAll(*Open("a.csv", text))), text);
  }
  EXPECT_EQ(Must(ReadAll(*Open("unpacked.gz", "a,b\n"))), "a,b\n");
  const std::string skippable = "\x50\x2a\x4d\x18\2\0\0\0xx"s;
  const std::string window_of_256_mib = "\x28\xb5\x2f\xfd\0\x90\x09\0\0b"s;
  EXPECT_EQ(Must(ReadAll(*Open("a", skippable + Pack(kZstd, "a") + window_of_256_mib + skippable))),
            "ab");
  EXPECT_THAT(Input::Open({.path = temp.Write("a.xlsx", "PK\3\4...")}, ""),
              FailsWith(ErrorKind::kUnreadable, "zip"));
  EXPECT_THAT(Input::Open({.path = temp / "gone"}, ""),
              FailsWith(ErrorKind::kCouldNotRun, "Cannot open"));
}

TEST_F(InputTest, NoticesAFileThatChanges) {
  const auto input = Open("a.csv", "a,b\n");
  temp.Write("a.csv", "a,b\n1,2\n");
  EXPECT_EQ(Must(ReadAll(*input)), "a,b\n");
  EXPECT_THAT(input->CheckUnchanged(), FailsWith(ErrorKind::kUnreadable, "changed"));
  temp.Write("a.csv", "a");
  EXPECT_THAT(ReadAll(*input), FailsWith(ErrorKind::kUnreadable, "changed"));
}

TEST_F(InputTest, ReadsPipes) {
  const std::string text = Numbers(2'000'000);
  const std::string path = temp / "pipe";
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  for (const std::string& content : {text, Pack(kGzip, text)}) {
    const std::jthread writer([&] { temp.Write("pipe", content); });
    EXPECT_TRUE(Must(ReadAll(*Must(Input::Open({.path = path, .read_once = true}, "")))) == text);
  }
}

TEST_F(InputTest, ABlockedReadAnswersAStop) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const File reader(ends[0], "");
  const File writer(ends[1], "");
  ASSERT_EQ(write(ends[1], "id,name\n1,a\n", 12), 12);
  std::atomic<bool> stop = false;
  const std::vector<std::string> sources = {"/dev/fd/" + std::to_string(ends[0])};
  const auto input = Must(Input::Open(Must(ListSources(sources, {})).at(0), "", StopToken(&stop)));
  auto reading = std::async(std::launch::async, [&] { return ReadAll(*input); });
  EXPECT_EQ(reading.wait_for(std::chrono::milliseconds(30)), std::future_status::timeout);
  stop = true;
  EXPECT_THAT(reading.get(), FailsWith(ErrorKind::kInterrupted, ""));
}

/// The disk space of this process's open temporary files.
int64_t SpilledBytes() {
  int64_t bytes = 0;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    struct stat facts{};
    const bool unnamed = stat(entry.path().c_str(), &facts) == 0 && facts.st_nlink == 0;
    if (unnamed && S_ISREG(facts.st_mode)) bytes += facts.st_blocks * 512;
  }
  return bytes;
}

TEST(SpoolTest, SpillsALookAheadAndServesManyThreads) {
  const std::string text = Numbers(5'000'000);
  const int64_t before = SpilledBytes();
  Spool spool(std::make_unique<TextStream>(text, 70'001), 1 << 20, {});
  Must(ParallelFor(400, 4, [&](size_t seed) {
    std::mt19937 random(seed);
    const size_t offset = std::min(seed * 10'000 + random() % 1'100'000, text.size());
    const size_t size = random() % 600'000;
    EXPECT_TRUE(Must(Read(spool, offset, size)) == text.substr(offset, size));
    return Status::OK();
  }));
  EXPECT_GT(SpilledBytes() - before, 3'900'000);
  spool.Release(4'900'000);
  EXPECT_LT(SpilledBytes() - before, 600'000);
  EXPECT_TRUE(Must(Read(spool, 4'900'000, 200'000)) == text.substr(4'900'000));
  EXPECT_THAT(Read(spool, 0, 1), FailsWith(ErrorKind::kCouldNotRun, "after its release"));
}

TEST(SpoolTest, SpooledBytesAreServedDuringAPull) {
  const std::string text = Numbers(500'000);
  std::promise<void> pulling;
  std::promise<void> served;
  const auto stall_at_end = [&](size_t offset) {
    if (offset < text.size()) return;
    pulling.set_value();
    served.get_future().wait();
  };
  Spool spool(std::make_unique<TextStream>(text, 1000, stall_at_end), 1 << 20, {});
  const std::jthread far_reader([&] { Must(Read(spool, 600'000, 1)); });
  pulling.get_future().wait();
  EXPECT_EQ(Must(Read(spool, 5, 10)), text.substr(5, 10));
  served.set_value();
}

/// Lines in an encoding, each with its UTF-8, after `mark`. The last has no line break.
struct EncodedLines {
  std::string encoding;
  std::string mark;
  std::vector<std::pair<std::string, std::string>> lines;
};

const std::vector<EncodedLines> kEncodings = {
    {"windows-1251", "", {{"\xc4\xe0,1\n", "Да,1\n"}, {"a\x98\n", "a\xff\n"}, {"\x88", "€"}}},
    {"latin1",
     "",
     {{"a long line of plain text \xe9\n", "a long line of plain text é\n"}, {"z", "z"}}},
    {"IBM037", "", {{"\xc1\x6b\xf1\x25", "A,1\n"}, {"\x40", " "}}},
    {"UTF-16",
     "\xff\xfe",
     {{"\x14\4\n\0"s, "Д\n"},
      {"\x3d\xd8\0\xde\n\0"s, "😀\n"},
      {"\x3d\xd8\n\0"s, "\xff\n"},
      {"\0\xdez\0\n\0"s, "\xffz\n"},
      {"z\0z"s, "z\xff"}}},
    {"UTF-16", "\xfe\xff", {{"\4\x14\0\n"s, "Д\n"}, {"\xd8\x3d", "\xff"}}},
    {"UTF-16LE", "", {{"\xff\xfez\0\n\0"s, "\xef\xbb\xbfz\n"}, {"z\0"s, "z"}}},
    {"UTF-32BE",
     "",
     {{"\0\1\xf6\0\0\0\0\n"s, "😀\n"}, {"\1\2\3\4\0\0\0\n"s, "\xff\n"}, {"\0"s, "\xff"}}},
    {"Shift_JIS", "", {{"\x93\xfa\x96\x7b\n", "日本\n"}, {"\x93\n", "\xff\n"}, {"z\x93", "z\xff"}}},
    {"GB18030", "", {{"\x94\x39\xfc\x36\n", "😀\n"}, {"\x81\x30", "\xff\x30"}}},
    {"ISO-2022-JP",
     "",
     {{"\x1b$BF|K\\\x1b(B\n", "日本\n"}, {"a\x80\n", "a\xff\n"}, {"\x1b$BF|", "日"}}},
    {"UTF-7", "", {{"+ZeVnLA-\n", "日本\n"}, {"z", "z"}}},
    {"windows-1258", "", {{"a\xec\n", "á\n"}, {"ab\n", "ab\n"}, {"ab", "ab"}}},
};

TEST_F(InputTest, DecodesAndFindsTheOriginalBytes) {
  for (const auto& [encoding, mark, lines] : kEncodings) {
    SCOPED_TRACE(encoding);
    Must(CheckEncoding(encoding));
    for (const size_t count : {size_t{0}, size_t{1}, size_t{100'000}}) {
      std::mt19937 random(count);
      std::string file = mark;
      std::string text;
      std::vector<std::pair<int64_t, int64_t>> starts;  // In the text and in the file.
      for (size_t i = 0; i <= count; ++i) {
        const auto& line = i == count ? lines.back() : lines[random() % (lines.size() - 1)];
        starts.emplace_back(text.size(), file.size());
        file += line.first;
        text += line.second;
      }
      starts.emplace_back(text.size(), file.size());

      for (const std::string& stored : {file, Pack(kZstd, file)}) {
        EXPECT_TRUE(Must(ReadAll(*Open("a", stored, encoding), 4099)) == text);
        const auto input = Open("a", stored, encoding);
        ASSERT_TRUE(input->decoded());
        for (size_t i = 0; i <= count; ++i) {
          if (i > 10 && i < count && random() % (i < 5000 ? 10 : 20'000) != 0) continue;
          const auto [begin, offset] = starts[i];
          const auto [end, next_offset] = starts[i + 1];
          Must(Read(*input, begin, end - begin));
          if (i % 2 == 0) Must(input->Release(begin - static_cast<int64_t>(random() % 9)));
          const Input::Original original = Must(input->Undecode(begin, end));
          ASSERT_EQ(original.offset, offset);
          ASSERT_EQ(original.bytes, file.substr(offset, next_offset - offset));
        }
      }
    }
  }
}

TEST_F(InputTest, ChecksTheNamesOfEncodings) {
  for (const char* name : {"", "UTF-8", "utf8"}) {
    Must(CheckEncoding(name));
    EXPECT_FALSE(Open("a", "\xff", name)->decoded());
  }
  for (const char* name : {"klingon", "latin1//IGNORE", "UTF-8//TRANSLIT", " ", "?"}) {
    EXPECT_THAT(CheckEncoding(name),
                FailsWith(ErrorKind::kUsage, "[INVALID_PARAMETER_VALUE.CHARSET]"));
  }
}

}  // namespace
}  // namespace ingate
