#include <utility>

#include <arrow/adapters/orc/adapter.h>
#include <arrow/record_batch.h>

#include "ingate/columnar/plain_types.h"
#include "ingate/columnar/readers.h"

namespace ingate::columnar {
namespace {

using arrow::adapters::orc::ORCFileReader;

Result<std::shared_ptr<ORCFileReader>> MakeReader(const RandomAccess& file) {
  return ORCFileReader::Open(file, arrow::default_memory_pool());
}

// A reader serves one thread, so each stripe has its own.
Result<BatchStream> ReadStripe(const RandomAccess& file, const std::vector<std::string>& names,
                               int64_t stripe, int64_t batch_rows) {
  ARROW_ASSIGN_OR_RAISE(const auto reader, MakeReader(file));
  ARROW_ASSIGN_OR_RAISE(const auto batches, reader->GetStripeReader(stripe, batch_rows, names));
  return BatchStream([both = std::pair(reader, batches)] { return both.second->Next(); });
}

}  // namespace

Result<Sections> OpenOrc(const RandomAccess& file, const Selection& selection) {
  ARROW_ASSIGN_OR_RAISE(const auto reader, MakeReader(file));
  ARROW_ASSIGN_OR_RAISE(const auto stored, reader->ReadSchema());
  ARROW_ASSIGN_OR_RAISE(const auto schema, PlainSchema(*stored, selection.ColumnsIn(*stored)));
  const auto next = [=, count = int64_t{0}]() mutable -> Result<std::optional<Section>> {
    if (count == reader->NumberOfStripes()) return std::nullopt;
    const int64_t stripe = count++;
    const auto facts = reader->GetStripeInformation(stripe);
    // Only its compressed size is known.
    constexpr int64_t kUsualRatio = 4;
    return Section{facts.offset, facts.num_rows, kUsualRatio * facts.length, [=](int64_t rows) {
                     return ReadStripe(file, schema->field_names(), stripe, rows);
                   }};
  };
  return Sections{schema, next};
}

}  // namespace ingate::columnar
