#include "ingate/scan/digest.h"

#include <algorithm>

#include <fmt/core.h>
#include <xxhash.h>
#if defined(__x86_64__)
#include <xxh_x86dispatch.h>  // Routes the calls below to the widest vectors.
#endif

#include "ingate/base/bytes.h"
#include "ingate/base/text.h"
#include "ingate/io/input.h"
#include "ingate/record/parsed_block.h"

namespace ingate {
namespace {

int64_t PageAtOrAfter(int64_t offset) {
  return (offset + kDigestPage - 1) / kDigestPage * kDigestPage;
}

Result<Digest> ReadAndDigest(Input* input, int64_t begin, int64_t end, Scratch<char>* buffer) {
  buffer->Resize(PageAtOrAfter(end) - begin);
  ARROW_ASSIGN_OR_RAISE(const size_t size, input->ReadAt(begin, {buffer->data(), buffer->size()}));
  return DigestPages({buffer->data(), size}, begin, end);
}

}  // namespace

std::string ToString(const Digest& digest) {
  return fmt::format("{}-{:016x}", digest.count, digest.sum);
}

Digest DigestPages(std::string_view text, int64_t begin, int64_t end) {
  Digest digest;
  end = std::min(end, begin + std::ssize(text));
  for (int64_t start = PageAtOrAfter(begin); start < end; start += kDigestPage) {
    const std::string_view page = text.substr(start - begin, kDigestPage);
    digest += {std::ssize(page), XXH3_64bits_withSeed(page.data(), page.size(), start)};
  }
  return digest;
}

Result<Digest> DigestHead(Input* input, int64_t end) {
  Scratch<char> buffer;
  return ReadAndDigest(input, 0, end, &buffer);
}

Result<Digest> DigestText(Input* input, StopToken stop) {
  constexpr int64_t kStep = 64 * kDigestPage;
  Scratch<char> buffer;
  Digest digest;
  for (int64_t at = 0; digest.count == at; at += kStep) {
    ARROW_RETURN_NOT_OK(stop.Check());
    ARROW_RETURN_NOT_OK(input->Release(at));
    ARROW_ASSIGN_OR_RAISE(const Digest part, ReadAndDigest(input, at, at + kStep, &buffer));
    digest += part;
  }
  return digest;
}

Digest DigestHeader(std::span<const std::string> names) {
  Digest digest;
  for (size_t field = 0; field < names.size(); ++field) {
    const std::string key = NameKey(names[field]);
    digest.sum += XXH3_64bits_withSeed(key.data(), key.size(), field);
  }
  return digest;
}

Digest DigestRecords(const ParsedBlock& block) {
  Digest digest;
  const auto add = [&](RecordSpan record) {
    digest += {1, XXH3_64bits(block.text.data() + record.begin, record.end - record.begin)};
  };
  for (const RecordSpan row : block.rows.span()) add(row);
  ForEachBadRecord(block.faults, [&](std::span<const Fault> faults) {
    if (faults[0].row == Fault::kNoRow) add(faults[0].record);
  });
  return digest;
}

}  // namespace ingate
