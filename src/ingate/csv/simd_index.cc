// Highway compiles this file once for each instruction set and picks one at run time.
#include "ingate/csv/simd_index.h"

#include <algorithm>
#include <bit>

#include "ingate/base/text.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ingate/csv/simd_index.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ingate::csv::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The text is read in strides of 64 bytes. In every mask, bit i stands for byte i of the stride.
constexpr size_t kStride = 64;

HWY_INLINE uint64_t BytesEqual(const char* stride, char c) {
  const hn::CappedTag<uint8_t, kStride> tag;
  const auto wanted = hn::Set(tag, static_cast<uint8_t>(c));
  uint64_t mask = 0;
  for (size_t i = 0; i < kStride; i += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(stride + i));
    uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Eq(bytes, wanted), reinterpret_cast<uint8_t*>(&bits));
    mask |= bits << i;
  }
  return mask;
}

HWY_INLINE uint64_t TokenStarts(const char* stride, std::string_view token) {
  uint64_t mask = ~uint64_t{0};
  for (size_t i = 0; i < token.size(); ++i) mask &= BytesEqual(stride + i, token[i]);
  return mask;
}

// Moves each bit `distance` (1 to 64) bytes on, taking in those of the stride before.
HWY_INLINE uint64_t Later(uint64_t mask, uint64_t before, size_t distance = 1) {
  return (mask << (distance - 1) << 1) | (before >> (kStride - distance));
}

HWY_INLINE uint64_t Below(uint64_t mask) { return (mask - 1) & ~mask; }

// Bit i is the parity of bits 0 to i.
HWY_INLINE uint64_t PrefixParity(uint64_t mask) {
  for (size_t shift = 1; shift < kStride; shift *= 2) mask ^= mask << shift;
  return mask;
}

struct Marks {
  uint64_t separators = 0;
  /// The first byte of each.
  uint64_t line_ends = 0;
  uint64_t crs = 0;
  uint64_t lfs = 0;
  /// From an opening quote up to its closing quote.
  uint64_t quoted = 0;
  uint64_t closing_quotes = 0;
};

// kPlain: a one-byte separator, the usual line ends, doubled quotes and no comments.
template <bool kPlain>
class Classifier {
 public:
  Classifier(const Dialect& dialect, bool multi_line)
      : dialect_(dialect),
        separator_(dialect.separator[0]),
        quote_(dialect.quote),
        multi_line_(multi_line) {}

  const Marks& marks() const { return now_; }

  // Fills marks() for the next stride and returns its irregular bytes.
  HWY_INLINE uint64_t Classify(const char* stride) {
    before_ = now_;
    uint64_t irregular = FindBoundaries(stride);
    const uint64_t quotes = kPlain || quote_ != '\0' ? BytesEqual(stride, quote_) : 0;
    now_.quoted = now_.closing_quotes = 0;
    // Where quotes are frequent, handling every stride costs less than guessing which have any.
    recent_quotes_ = (recent_quotes_ << 1) | (quotes != 0 ? 1 : 0);
    if ((recent_quotes_ | (before_.quoted >> 63)) != 0) {
      irregular |= FindQuoted(stride, quotes);
    }
    if (!kPlain && dialect_.comment != '\0') {
      irregular |=
          BytesEqual(stride, dialect_.comment) & LineStarts() & ~Later(now_.quoted, before_.quoted);
    }
    first_byte_ = 0;
    return irregular;
  }

 private:
  HWY_INLINE bool UsualLineEnds() const { return kPlain || dialect_.line_separator.empty(); }

  HWY_INLINE uint64_t LineStarts() const {
    return first_byte_ | (UsualLineEnds() ? Later(now_.crs | now_.lfs, before_.crs | before_.lfs)
                                          : Later(now_.line_ends, before_.line_ends,
                                                  dialect_.line_separator.size()));
  }

  HWY_INLINE uint64_t FindBoundaries(const char* stride) {
    if (UsualLineEnds()) {
      now_.crs = BytesEqual(stride, '\r');
      now_.lfs = BytesEqual(stride, '\n');
      now_.line_ends = now_.crs | (now_.lfs & ~Later(now_.crs, before_.crs));
    } else {
      now_.line_ends = TokenStarts(stride, dialect_.line_separator);
    }
    if (kPlain) {
      now_.separators = BytesEqual(stride, separator_);
      return 0;
    }
    now_.separators = TokenStarts(stride, dialect_.separator) & ~now_.line_ends;
    // Which of two overlapping tokens counts, as in "|||", depends on what came before.
    uint64_t covered = 0;
    for (size_t i = 1; i < dialect_.separator.size(); ++i) {
      covered |= Later(now_.separators, before_.separators, i);
    }
    for (size_t i = 1; i < dialect_.line_separator.size(); ++i) {
      covered |= Later(now_.line_ends, before_.line_ends, i);
    }
    return covered & (now_.separators | now_.line_ends);
  }

  HWY_INLINE uint64_t FindQuoted(const char* stride, uint64_t quotes) {
    const size_t separator_size = kPlain ? 1 : dialect_.separator.size();
    const uint64_t field_starts =
        LineStarts() | Later(now_.separators, before_.separators, separator_size);
    const uint64_t started_quoted = 0 - (before_.quoted >> 63);
    uint64_t irregular = 0;
    uint64_t after_closing = 0;
    for (;;) {
      now_.quoted = PrefixParity(quotes) ^ started_quoted;
      now_.closing_quotes = quotes & ~now_.quoted;
      after_closing = Later(now_.closing_quotes, before_.closing_quotes);
      const uint64_t misplaced = quotes & now_.quoted & ~(field_starts | after_closing);
      if (misplaced == 0) [[likely]] {
        break;
      }
      // A quote inside an unquoted field is text; after a space it may yet open the field.
      const int first = std::countr_zero(misplaced);
      if (IsSpace(stride[first - 1])) {
        irregular = uint64_t{1} << first;
        break;
      }
      quotes ^= uint64_t{1} << first;
    }
    const bool doubled_quotes = kPlain || dialect_.escape == quote_;
    irregular |=
        after_closing & ~(now_.separators | now_.line_ends | (doubled_quotes ? quotes : 0));
    if (!doubled_quotes) irregular |= BytesEqual(stride, dialect_.escape) & now_.quoted;
    if (!multi_line_) irregular |= now_.line_ends & now_.quoted;
    return irregular;
  }

  const Dialect& dialect_;
  const char separator_;
  const char quote_;
  const bool multi_line_;
  uint64_t first_byte_ = 1;
  uint32_t recent_quotes_ = 0;  // A bit for each of the last strides.
  Marks now_;
  Marks before_;
};

template <size_t kCount>
HWY_INLINE void TakeBits(uint64_t* bits, uint32_t base, uint32_t* out) {
  for (size_t i = 0; i < kCount; ++i) {
    out[i] = base + __builtin_ctzll(*bits | (uint64_t{1} << 63));
    *bits &= *bits - 1;
    // Keeps the compiler from gathering these stores in a vector, which is slower.
    asm("" : "+m"(out[i]));
  }
}

// Writes past the last offset rather than branch on each bit.
HWY_INLINE uint32_t* StoreOffsets(uint64_t bits, uint32_t base, uint32_t* out) {
  const int count = std::popcount(bits);
  TakeBits<4>(&bits, base, out);
  if (count > 4) {
    TakeBits<8>(&bits, base, out + 4);
    for (int done = 12; done < count; done += 8) TakeBits<8>(&bits, base, out + done);
  }
  return out + count;
}

template <bool kPlain>
HWY_NOINLINE void Index(const Dialect& dialect, std::string_view text, size_t from, bool multi_line,
                        Scratch<uint32_t>* field_ends, Scratch<LineEnd>* line_ends) {
  // Room is made for this much text at a time, as if every byte were a line end.
  constexpr size_t kStretch = 64 * kStride;
  Classifier<kPlain> classifier(dialect, multi_line);
  uint32_t lines = 0;
  uint64_t irregular = 0;
  for (size_t at = from; at < text.size() && irregular == 0;) {
    uint32_t* field_end = field_ends->Extend(kStretch);
    LineEnd* line_end = line_ends->Extend(kStretch);
    const uint32_t* const first_field_end = field_ends->data();
    const size_t stretch_end = std::min(at + kStretch, text.size());
    for (; at < stretch_end && irregular == 0; at += kStride) {
      irregular = classifier.Classify(text.data() + at);
      if (text.size() - at < kStride) irregular |= uint64_t{1} << (text.size() - at);
      const Marks& marks = classifier.marks();
      const uint64_t counted = Below(irregular) & ~marks.quoted;
      const uint64_t ends = (marks.separators | marks.line_ends) & counted;
      const auto fields = static_cast<uint32_t>(field_end - first_field_end);
      uint64_t record_ends = marks.line_ends & counted;
      do {  // The first write is unconditional, as most strides end one record or none.
        const uint64_t up_to = record_ends ^ (record_ends - 1);
        *line_end = {fields + std::popcount(ends & up_to),
                     lines + std::popcount(marks.line_ends & up_to)};
        line_end += record_ends != 0 ? 1 : 0;
        record_ends &= record_ends - 1;
      } while (record_ends != 0);
      lines += std::popcount(marks.line_ends);
      field_end = StoreOffsets(ends, at, field_end);
    }
    field_ends->Resize(field_end - first_field_end);
    line_ends->Resize(line_end - line_ends->data());
  }
}

void IndexForTarget(const Dialect& dialect, std::string_view text, size_t from, bool multi_line,
                    Scratch<uint32_t>* field_ends, Scratch<LineEnd>* line_ends) {
  const bool plain = dialect.separator.size() == 1 && dialect.line_separator.empty() &&
                     dialect.IsQuote(dialect.escape) && dialect.comment == '\0';
  (plain ? Index<true> : Index<false>)(dialect, text, from, multi_line, field_ends, line_ends);
}

}  // namespace
}  // namespace ingate::csv::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ingate::csv {

HWY_EXPORT(IndexForTarget);

void IndexRegularText(const Dialect& dialect, std::string_view text, size_t from, bool multi_line,
                      Scratch<uint32_t>* field_ends, Scratch<LineEnd>* line_ends) {
  HWY_DYNAMIC_DISPATCH(IndexForTarget)(dialect, text, from, multi_line, field_ends, line_ends);
}

}  // namespace ingate::csv
#endif
