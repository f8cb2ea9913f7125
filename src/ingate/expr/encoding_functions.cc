// Functions between text and bytes: base64, hexadecimal and character sets.

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <string_view>

#include <fmt/core.h>
#include <nettle/base64.h>
#include <unicode/ucnv.h>

#include "ingate/base/text.h"
#include "ingate/expr/compiled.h"
#include "ingate/expr/rows.h"

namespace ingate::expr {
namespace {

using Text = std::string_view;

// As MIME has it, in lines of 76 characters.
Result<Bound> BindBase64(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kBinary}));
  return RowWise(call, arrow::utf8(), [](Text bytes, std::string* out) {
    constexpr size_t kBytesPerLine = 57;
    for (size_t at = 0; at < bytes.size(); at += kBytesPerLine) {
      const Text part = bytes.substr(at, kBytesPerLine);
      std::array<char, BASE64_ENCODE_RAW_LENGTH(kBytesPerLine)> line;
      base64_encode_raw(line.data(), part.size(), reinterpret_cast<const uint8_t*>(part.data()));
      if (at > 0) *out += "\r\n";
      out->append(line.data(), BASE64_ENCODE_RAW_LENGTH(part.size()));
    }
  });
}

// A byte's place in `digits`, or -1.
constexpr std::array<int8_t, 256> ValuesOf(Text digits) {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (size_t i = 0; i < digits.size(); ++i) values[digits[i]] = static_cast<int8_t>(i);
  return values;
}

// As Java's MIME decoder: other characters are skipped, and padding is optional but must be right.
bool AppendFromBase64(Text text, std::string* out) {
  static constexpr auto kValues =
      ValuesOf("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
  const auto value_of = [](char c) { return kValues[static_cast<uint8_t>(c)]; };
  const Text digits = text.substr(0, text.find('='));
  uint32_t bits = 0;
  int count = 0;
  for (const char c : digits) {
    if (value_of(c) < 0) continue;
    bits = (bits << 6) | value_of(c);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    *out += static_cast<char>(bits >> count);
  }
  const Text rest = text.substr(digits.size());
  if (count == 6 || rest.empty()) return count != 6;
  return count != 0 && rest.starts_with(count == 4 ? "==" : "=") &&
         std::ranges::all_of(rest, [&](char c) { return value_of(c) < 0; });
}

Result<Bound> BindUnbase64(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  return RowWise(call, arrow::binary(), [](Text text, std::string* out) {
    if (AppendFromBase64(text, out)) return Status::OK();
    return Refusal("CONVERSION_INVALID_INPUT",
                   fmt::format("{} does not end as base64 does. Filter out such values before "
                               "unbase64.",
                               Quoted(text)));
  });
}

constexpr Text kHexDigits = "0123456789ABCDEF";

Result<Bound> BindHex(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kLong | kBinary | kString}));
  if (IsIntegral(*call.type(0))) {
    return RowWise(call, arrow::utf8(), [](uint64_t number, std::string* out) {
      fmt::format_to(std::back_inserter(*out), "{:X}", number);
    });
  }
  return RowWise(call, arrow::utf8(), [](Text bytes, std::string* out) {
    for (const char byte : bytes) {
      *out += kHexDigits[static_cast<uint8_t>(byte) / 16];
      *out += kHexDigits[static_cast<uint8_t>(byte) % 16];
    }
  });
}

Result<Bound> BindUnhex(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kString}));
  return RowWise(call, arrow::binary(), [](Text text, std::string* out) {
    static constexpr auto kValues = ValuesOf(kHexDigits);
    const auto value_of = [](char c) {
      return kValues[static_cast<uint8_t>(c >= 'a' ? c - ('a' - 'A') : c)];
    };
    if (std::ranges::any_of(text, [&](char c) { return value_of(c) < 0; })) return false;
    if (text.size() % 2 != 0) *out += static_cast<char>(value_of(text[0]));
    for (size_t i = text.size() % 2; i < text.size(); i += 2) {
      *out += static_cast<char>((value_of(text[i]) * 16) + value_of(text[i + 1]));
    }
    return true;
  });
}

struct Charset {
  Text name;
  // ICU's names. Without a byte order mark, Java reads and writes big-endian.
  const char* read;
  const char* write;
  Text mark;
};

constexpr auto kCharsets = std::to_array<Charset>({
    {"US-ASCII", "US-ASCII", "US-ASCII", ""},
    {"ISO-8859-1", "ISO-8859-1", "ISO-8859-1", ""},
    {"UTF-8", "UTF-8", "UTF-8", ""},
    {"UTF-16BE", "UTF-16BE", "UTF-16BE", ""},
    {"UTF-16LE", "UTF-16LE", "UTF-16LE", ""},
    {"UTF-16", "UTF-16", "UTF-16BE", "\xFE\xFF"},
    {"UTF-32", "UTF-32", "UTF-32BE", ""},
});

// Between UTF-8 and a character set. A copy is for one thread.
class Transcoder {
 public:
  static Result<Transcoder> Find(Text name, bool encodes) {
    for (const Charset& charset : kCharsets) {
      if (AsciiEqualsIgnoreCase(name, charset.name)) return Transcoder(charset, encodes);
    }
    return UsageError("INVALID_PARAMETER_VALUE.CHARSET",
                      fmt::format("encode and decode do not take {}. Give US-ASCII, ISO-8859-1, "
                                  "UTF-8, UTF-16BE, UTF-16LE, UTF-16 or UTF-32.",
                                  Quoted(name)));
  }

  Status Append(Text text, std::string* out) {
    if (text.empty()) return Status::OK();
    UErrorCode error = U_ZERO_ERROR;
    if (!from_) {
      from_ = Open(encodes_ ? "UTF-8" : charset_->read, &error);
      to_ = Open(encodes_ ? charset_->write : "UTF-8", &error);
    }
    if (encodes_) *out += charset_->mark;
    const size_t start = out->size();
    out->resize(start + (4 * text.size()));
    char* end = out->data() + start;
    const char* source = text.data();
    ucnv_convertEx(to_.get(), from_.get(), &end, out->data() + out->size(), &source, text.end(),
                   nullptr, nullptr, nullptr, nullptr, /*reset=*/1, /*flush=*/1, &error);
    out->resize(end - out->data());
    if (U_SUCCESS(error)) return Status::OK();
    return Refusal("MALFORMED_CHARACTER_CODING",
                   fmt::format("Cannot {} {} as {}. Choose another character set.",
                               encodes_ ? "encode" : "decode", Quoted(text), charset_->name));
  }

 private:
  Transcoder(const Charset& charset, bool encodes) : charset_(&charset), encodes_(encodes) {}

  static std::shared_ptr<UConverter> Open(const char* name, UErrorCode* error) {
    std::shared_ptr<UConverter> converter(ucnv_open(name, error), ucnv_close);
    ucnv_setToUCallBack(converter.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, error);
    ucnv_setFromUCallBack(converter.get(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                          error);
    return converter;
  }

  const Charset* charset_;
  bool encodes_;
  // Opened on first use, and so never by the one that the copies are made from.
  std::shared_ptr<UConverter> from_;
  std::shared_ptr<UConverter> to_;
};

template <bool kEncodes>
Result<Bound> BindTranscode(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kEncodes ? kString : kBinary, kString}));
  ARROW_ASSIGN_OR_RAISE(auto transcoders, Compiled<Transcoder>::From(call, 1, [](Text name) {
                          return Transcoder::Find(name, kEncodes);
                        }));
  const auto transcode = [transcoders](Text text, Text charset, std::string* out) mutable {
    ARROW_ASSIGN_OR_RAISE(Transcoder * transcoder, transcoders.For(charset));
    return transcoder->Append(text, out);
  };
  return RowWise(call, kEncodes ? arrow::binary() : arrow::utf8(), transcode, true);
}

constexpr Function kFunctions[] = {
    {"base64(col)", BindBase64},
    {"unbase64(col)", BindUnbase64},
    {"hex(col)", BindHex},
    {"unhex(col)", BindUnhex},
    {"encode(col, $charset)", BindTranscode<true>},
    {"decode(col, $charset)", BindTranscode<false>},
};

}  // namespace

Family EncodingFunctions() { return kFunctions; }

}  // namespace ingate::expr
