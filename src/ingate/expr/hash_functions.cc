// Digests, and Spark's own hashes of any values.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <iterator>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/core.h>
#include <isa-l/crc.h>
#include <nettle/base16.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "ingate/expr/lists.h"
#include "ingate/expr/rows.h"
#include "ingate/value/digits.h"

namespace ingate::expr {
namespace {

using Text = std::string_view;

const uint8_t* BytesOf(Text text) { return reinterpret_cast<const uint8_t*>(text.data()); }

void AppendDigest(const nettle_hash& hash, Text bytes, std::string* out) {
  sha512_ctx context;  // The largest of them.
  std::array<uint8_t, SHA512_DIGEST_SIZE> digest;
  std::array<char, BASE16_ENCODE_LENGTH(SHA512_DIGEST_SIZE)> digits;
  hash.init(&context);
  if (!bytes.empty()) hash.update(&context, bytes.size(), BytesOf(bytes));
  hash.digest(&context, hash.digest_size, digest.data());
  base16_encode_update(digits.data(), hash.digest_size, digest.data());
  out->append(digits.data(), BASE16_ENCODE_LENGTH(hash.digest_size));
}

template <const nettle_hash* kHash>
Result<Bound> BindDigest(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kBinary}));
  return RowWise(call, arrow::utf8(),
                 [](Text bytes, std::string* out) { AppendDigest(*kHash, bytes, out); });
}

Result<Bound> BindSha2(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kBinary, kInt}));
  return RowWise(call, arrow::utf8(), [](Text bytes, uint32_t bits, std::string* out) {
    static constexpr std::array kHashes = {&nettle_sha256, &nettle_sha224, &nettle_sha384,
                                           &nettle_sha512};
    const auto* found = std::ranges::find_if(kHashes, [&](const nettle_hash* hash) {
      return bits == 0 || bits == 8 * hash->digest_size;
    });
    if (found != kHashes.end()) AppendDigest(**found, bytes, out);
    return found != kHashes.end();
  });
}

Result<Bound> BindCrc32(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kBinary}));
  return RowWise(call, arrow::int64(), [](Text bytes) {
    return int64_t{crc32_gzip_refl(0, BytesOf(bytes), bytes.size())};
  });
}

// Not quite MurmurHash3: Spark mixes each byte after the last whole word as a signed word.
uint32_t SparkMurmur(Text bytes, uint32_t hash) {
  const auto mix = [&](uint32_t word) {
    hash = (std::rotl(hash ^ (std::rotl(word * 0xCC9E2D51, 15) * 0x1B873593), 13) * 5) + 0xE6546B64;
  };
  size_t at = 0;
  for (; at + 4 <= bytes.size(); at += 4) mix(LoadUnaligned<uint32_t>(&bytes[at]));
  for (const char byte : bytes.substr(at)) mix(static_cast<int8_t>(byte));
  hash ^= bytes.size();
  hash = (hash ^ (hash >> 16)) * 0x85EBCA6B;
  hash = (hash ^ (hash >> 13)) * 0xC2B2AE35;
  return hash ^ (hash >> 16);
}

uint64_t XxHash(Text bytes, uint64_t seed) { return XXH64(bytes.data(), bytes.size(), seed); }

// Each value's hash is the seed of the next, and a null changes nothing.
template <typename Hash, Hash (*kHash)(Text, Hash)>
struct Hasher {
  template <typename T>
  static Hash OfNumber(T number, Hash seed) {
    if constexpr (std::is_floating_point_v<T>) {
      number = std::isnan(number) ? std::numeric_limits<T>::quiet_NaN() : number + T{0};
    }
    const auto widened = +number;
    return kHash({reinterpret_cast<const char*>(&widened), sizeof(widened)}, seed);
  }

  // Past 18 digits, the bytes of Java's BigInteger: big-endian, and as few as hold the sign.
  static Hash OfDecimal(Int128 value, int precision, Hash seed) {
    if (precision <= 18) return OfNumber(static_cast<int64_t>(value), seed);
    std::array<char, sizeof(Int128)> bytes{};
    auto* first = bytes.end();
    for (bool more = true; more; value >>= 8) {
      *--first = static_cast<char>(value);
      more = value != static_cast<int8_t>(value);
    }
    return kHash({first, bytes.end()}, seed);
  }

  static Hash Of(const arrow::ArrayData& data, int64_t index, Hash seed) {
    if (data.IsNull(index)) return seed;
    const arrow::DataType& type = *data.type;
    const auto of_number = [&]<typename T>(T) {
      return OfNumber(data.GetValues<T>(1)[index], seed);
    };
    switch (type.id()) {
      case arrow::Type::BOOL:
        return OfNumber(arrow::bit_util::GetBit(data.buffers[1]->data(), data.offset + index),
                        seed);
      case arrow::Type::STRING:
      case arrow::Type::BINARY:
        return kHash(TextAt(data, index), seed);
      case arrow::Type::DECIMAL128:
        return OfDecimal(LoadUnaligned<Int128>(data.GetValues<Int128>(1) + index),
                         DecimalSizeOf(type).precision, seed);
      case arrow::Type::LIST: {
        const List list = ListAt(data, index);
        for (const int32_t item : list.indexes()) seed = Of(*list.items, item, seed);
        return seed;
      }
      case arrow::Type::STRUCT:
        for (const ArrayPtr& field : data.child_data) seed = Of(*field, data.offset + index, seed);
        return seed;
      default:
        if (IsNumeric(type)) return VisitNumber(type, of_number);
        return type.byte_width() == 4 ? of_number(int32_t{}) : of_number(int64_t{});
    }
  }

  static Result<Bound> Bind(Call& call) {
    if (call.args.empty()) return call.WrongCount("1 or more");
    for (const Bound& arg : call.args) {
      if (IsOrdered(*arg.type)) continue;
      return call.Mismatch("HASH_MAP_TYPE",
                           "equal maps may hash differently. Hash "
                           "sort_array(map_entries(...)) instead.");
    }
    const auto compute = [](const Input& input) {
      return MapRows({input.rows, {}, input.type, input.moment}, [&, row = int64_t{-1}]() mutable {
        ++row;
        Hash hash = 42;
        for (const Column& arg : input.args) hash = Of(*arg.data, arg.constant ? 0 : row, hash);
        return hash;
      });
    };
    return call.Returns(sizeof(Hash) == 4 ? arrow::int32() : arrow::int64(), compute,
                        {.nullable = false, .can_fail = false});
  }
};

// The word at `place` in the SplitMix64 sequence of `seed`.
uint64_t Drawn(uint64_t seed, uint64_t place) {
  uint64_t word = seed + ((place + 1) * 0x9E3779B97F4A7C15);
  word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9;
  word = (word ^ (word >> 27)) * 0x94D049BB133111EB;
  return word ^ (word >> 31);
}

Result<Bound> BindRandAt(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kLong}));
  return RowWise(call, arrow::float64(), [](int64_t row, int64_t seed) {
    return static_cast<double>(Drawn(Drawn(seed, 0), row) >> 11) * 0x1p-53;
  });
}

// Of version 4.
Result<Bound> BindUuidAt(Call& call) {
  ARROW_RETURN_NOT_OK(call.Expect({kLong}));
  return RowWise(call, arrow::utf8(), [](int64_t row, int64_t seed, std::string* out) {
    const uint64_t high = Drawn(Drawn(seed, 0), row);
    const uint64_t low = Drawn(Drawn(seed, 1), row);
    fmt::format_to(std::back_inserter(*out), "{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32,
                   (high >> 16) & 0xFFFF, high & 0xFFF, 0x8000 | (low >> 50), low & 0xFFFFFFFFFFFF);
  });
}

constexpr Function kFunctions[] = {
    // A frame turns rand and uuid into these, so that each action sees the same values.
    {.signature = "rand_at(row, seed)", .bind = BindRandAt, .sql_only = true},
    {.signature = "uuid_at(row, seed)", .bind = BindUuidAt, .sql_only = true},
    {"md5(col)", BindDigest<&nettle_md5>},
    {"sha1(col)", BindDigest<&nettle_sha1>},
    {"sha(col)", BindDigest<&nettle_sha1>},
    {"sha2(col, numBits)", BindSha2},
    {"crc32(col)", BindCrc32},
    {"hash(*cols)", Hasher<uint32_t, SparkMurmur>::Bind},
    {"xxhash64(*cols)", Hasher<uint64_t, XxHash>::Bind},
};

}  // namespace

Family HashFunctions() { return kFunctions; }

}  // namespace ingate::expr
