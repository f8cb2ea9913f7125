#include "ingate/io/decoder.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>

#include <fmt/core.h>

#include "ingate/base/bytes.h"
#include "ingate/base/text.h"

namespace ingate {
namespace {

constexpr char kInvalid = '\xff';

class IconvDecoder final : public Decoder {
 public:
  explicit IconvDecoder(iconv_t converter) : converter_(converter, iconv_close) {}

  /// Null if iconv does not know the name.
  static std::unique_ptr<IconvDecoder> Open(const std::string& encoding, size_t unit = 1) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<intptr_t>(converter) == -1) {
      // Java also spells ISO8859-1 and EUC-KR with an underscore.
      std::string dashed = encoding;
      std::ranges::replace(dashed, '_', '-');
      return dashed == encoding ? nullptr : Open(dashed, unit);
    }
    auto decoder = std::make_unique<IconvDecoder>(converter);
    decoder->unit_ = unit;
    return decoder;
  }

  Step Decode(std::string_view in, std::span<char> out, bool last) override {
    char* from = const_cast<char*>(in.data());  // NOLINT: iconv only reads it.
    size_t left = in.size();
    char* to = out.data();
    size_t room = out.size();
    const auto convert = [&](char** source) {
      return iconv(converter_.get(), source, &left, &to, &room) == SIZE_MAX ? errno : 0;
    };
    int error = 0;
    while (left > 0) {
      error = convert(&from);
      if (error == 0 || error == E2BIG || (error == EINVAL && !last)) break;
      if (room == 0) {
        error = E2BIG;
        break;
      }
      *to++ = kInvalid;
      --room;
      const size_t skipped = std::min(unit_, left);
      from += skipped;
      left -= skipped;
    }
    // Some decoders hold a letter back in case an accent follows.
    if (last && left == 0 && error != E2BIG) error = convert(nullptr);
    return {.read = in.size() - left, .written = out.size() - room, .full = error == E2BIG};
  }

  size_t fixed_width() const override { return unit_ > 1 ? unit_ : 0; }

 private:
  std::unique_ptr<void, int (*)(iconv_t)> converter_;
  size_t unit_ = 1;
};

/// Looks up what iconv makes of each byte, which is several times as fast as calling it.
class TableDecoder final : public Decoder {
 public:
  /// Null unless each byte by itself is one character or invalid.
  static std::unique_ptr<TableDecoder> Learn(Decoder* decoder) {
    auto table = std::make_unique<TableDecoder>();
    for (size_t value = 0; value < table->characters_.size(); ++value) {
      const char byte = static_cast<char>(value);
      Character& character = table->characters_[value];
      const Step step = decoder->Decode({&byte, 1}, character.bytes, /*last=*/false);
      const auto starts = std::ranges::count_if(std::span(character.bytes).first(step.written),
                                                [](char part) { return (part & 0xc0) != 0x80; });
      if (step.read != 1 || step.full || starts != 1) return nullptr;
      character.size = step.written;
      if (value < 0x80 && character.bytes[0] != byte) table->keeps_ascii_ = false;
    }
    return table;
  }

  Step Decode(std::string_view in, std::span<char> out, bool /*last*/) override {
    constexpr size_t kRun = 2 * sizeof(uint64_t);
    const char* from = in.data();
    const char* const from_end = from + in.size();
    char* to = out.data();
    char* const to_end = to + out.size();
    const bool keeps_ascii = keeps_ascii_;
    while (static_cast<size_t>(from_end - from) >= kRun &&
           static_cast<size_t>(to_end - to) >= kRun * sizeof(Character)) {
      const uint64_t bits = LoadUnaligned<uint64_t>(from) | LoadUnaligned<uint64_t>(from + 8);
      if (keeps_ascii && (bits & 0x8080808080808080) == 0) {
        std::memcpy(to, from, kRun);
        to += kRun;
      } else {
#pragma GCC unroll 16
        for (size_t i = 0; i < kRun; ++i) {
          const Character& character = characters_[static_cast<uint8_t>(from[i])];
          const size_t size = character.size;
          std::memcpy(to, &character, sizeof(Character));
          to += size;
        }
      }
      from += kRun;
    }
    for (; from != from_end; ++from) {
      const Character& character = characters_[static_cast<uint8_t>(*from)];
      if (character.size > to_end - to) break;
      to = std::copy_n(character.bytes.data(), character.size, to);
    }
    return {.read = static_cast<size_t>(from - in.data()),
            .written = static_cast<size_t>(to - out.data()),
            .full = from != from_end};
  }

  size_t fixed_width() const override { return 1; }

 private:
  struct Character {
    std::array<char, 3> bytes{};
    uint8_t size = 0;
  };

  std::array<Character, 256> characters_;
  bool keeps_ascii_ = true;
};

/// Four zero bytes are one character in UTF-32, two in UTF-16 and four in anything else.
size_t CodeUnitOf(Decoder* decoder) {
  constexpr std::array<char, 4> kZeros{};
  std::array<char, 16> out{};
  const size_t count = decoder->Decode({kZeros.data(), kZeros.size()}, out, false).written;
  return count == 1 || count == 2 ? kZeros.size() / count : 1;
}

Status UnknownEncoding(std::string_view encoding, std::string_view why) {
  return UsageError("INVALID_PARAMETER_VALUE.CHARSET",
                    fmt::format("The encoding {} {}. Give a name that `iconv --list` shows, such "
                                "as UTF-8, UTF-16, ISO-8859-1 or windows-1252.",
                                Quoted(encoding), why));
}

}  // namespace

Result<std::unique_ptr<Decoder>> Decoder::Make(const std::string& encoding) {
  if (encoding.find('/') != std::string::npos) {
    return UnknownEncoding(encoding, "has a suffix, which could drop or change bytes unseen");
  }
  // iconv overlooks other characters, and takes a name without any for the locale's encoding.
  const auto is_plain = [](char c) { return c > ' ' && c <= 'z'; };
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); };
  const bool is_name = std::ranges::all_of(encoding, is_plain) &&
                       std::ranges::any_of(AsciiLower(encoding), is_letter);
  const auto probe = is_name ? IconvDecoder::Open(encoding) : nullptr;
  if (!probe) return UnknownEncoding(encoding, "is unknown");

  const size_t unit = CodeUnitOf(probe.get());
  if (auto table = unit == 1 ? TableDecoder::Learn(probe.get()) : nullptr) return table;
  if (auto fresh = IconvDecoder::Open(encoding, unit)) return fresh;
  return SystemError("start decoding", encoding, errno);
}

bool NamesUtf8(std::string_view encoding) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"", "utf-8", "utf8", "utf_8", "iso-ir-193", "osf05010001"});
  return std::ranges::find(kNames, AsciiLower(encoding)) != kNames.end();
}

}  // namespace ingate
