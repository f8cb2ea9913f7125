#include "ingate/io/encoder.h"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/io/decoder.h"

namespace ingate {
namespace {

iconv_t OpenConverter(const std::string& name) {
  iconv_t converter = iconv_open(name.c_str(), "UTF-8");
  return reinterpret_cast<intptr_t>(converter) == -1 ? nullptr : converter;
}

}  // namespace

Encoder::Encoder(std::string name, const std::string& iconv_name)
    : name_(std::move(name)), converter_(OpenConverter(iconv_name), iconv_close) {}

Result<Encoder> Encoder::Make(const std::string& encoding) {
  ARROW_ASSIGN_OR_RAISE(const auto decoder, Decoder::Make(encoding));
  Encoder encoder(encoding, encoding);
  if (!encoder.converter_) return SystemError("start encoding", encoding, errno);
  ARROW_ASSIGN_OR_RAISE(const std::string letter, encoder.Encode("a"));
  const size_t unit = decoder->fixed_width();
  if (unit < 2 || letter.size() == unit) return encoder;
  // iconv would put a mark before each piece. Java writes the high byte first.
  encoder = Encoder(encoding, unit == 2 ? "UTF-16BE" : "UTF-32BE");
  encoder.wants_mark_ = true;
  return encoder;
}

Result<std::string> Encoder::Encode(std::string_view text) {
  constexpr size_t kLongestShift = 16;
  char* from = const_cast<char*>(text.data());  // NOLINT: iconv only reads it.
  size_t left = text.size();
  std::string encoded;
  for (bool ended = false; !ended;) {
    size_t room = (2 * left) + kLongestShift;
    encoded.resize(encoded.size() + room);
    char* to = encoded.data() + encoded.size() - room;
    // The last call returns to the first shift state.
    ended = left == 0;
    const size_t inexact = iconv(converter_.get(), ended ? nullptr : &from, &left, &to, &room);
    if (inexact != 0 && (inexact != SIZE_MAX || errno != E2BIG)) {
      const std::string_view rest(from, left);
      return Refusal("MALFORMED_CHARACTER_CODING",
                     fmt::format("The encoding {} lacks the first character of {}. Write UTF-8.",
                                 Printable(name_), Quoted(rest.substr(0, rest.find('\n')))));
    }
    encoded.resize(encoded.size() - room);
  }
  return encoded;
}

}  // namespace ingate
