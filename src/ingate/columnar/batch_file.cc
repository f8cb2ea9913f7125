#include "ingate/columnar/batch_file.h"

#include <algorithm>
#include <array>
#include <exception>
#include <new>
#include <utility>

#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/columnar/plain_types.h"
#include "ingate/columnar/readers.h"

namespace ingate::columnar {
namespace {

constexpr double kBatchBytes = 1 << 20;
constexpr double kMostBatchRows = 16 << 10;

struct Reader {
  std::string_view name;
  Result<Sections> (*open)(const RandomAccess&, const Selection&);
};

constexpr auto kReaders =
    std::to_array<Reader>({{"Parquet", OpenParquet}, {"ORC", OpenOrc}, {"Avro", OpenAvro}});

// Blames the file for whatever fails, but for our own errors and a lack of memory.
template <typename Decode>
auto Decoding(const std::string& failure, const Decode& decode) -> decltype(decode()) {
  std::string cause;
  try {
    auto result = decode();
    const Status& status = result.status();
    const bool is_ours = dynamic_cast<const ErrorDetail*>(status.detail().get()) != nullptr;
    if (status.ok() || is_ours || status.IsOutOfMemory()) return result;
    cause = status.message();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    cause = error.what();
  }
  std::string_view text = Trim(cause);
  if (text.ends_with('.')) text.remove_suffix(1);
  return Unreadable("FAILED_READ_FILE", fmt::format("{}: {}.", failure, Printable(text, 300)));
}

}  // namespace

// Values that encode to nothing still take room once they are decoded.
double Section::BytesInMemory(size_t columns) const {
  return static_cast<double>(bytes) +
         (static_cast<double>(rows) * 8 * static_cast<double>(columns + 1));
}

std::vector<int> Selection::ColumnsIn(const arrow::Schema& schema) const {
  std::vector<int> numbers;
  for (int column = 0; column < schema.num_fields(); ++column) {
    const arrow::Field& field = *schema.field(column);
    if (columns && std::ranges::count(*columns, field.name()) == 0) continue;
    if (!wants || wants(field)) numbers.push_back(column);
  }
  return numbers;
}

Result<BatchFile> BatchFile::Open(Format format, const std::string& path,
                                  const std::shared_ptr<Input>& input, const Selection& selection) {
  const Reader& reader = kReaders.at(static_cast<size_t>(format));
  if (input->decoded()) {
    return UsageError("UNSUPPORTED_OPTION",
                      fmt::format("{} is read as {}, which is not text. Leave out the option "
                                  "encoding.",
                                  Printable(path), reader.name));
  }
  BatchFile file;
  file.failure_ = fmt::format("{} cannot be read as {}", Printable(path), reader.name);
  ARROW_ASSIGN_OR_RAISE(const RandomAccess bytes, AsArrowFile(input));
  ARROW_ASSIGN_OR_RAISE(file.sections_,
                        Decoding(file.failure_, [&] { return reader.open(bytes, selection); }));
  return file;
}

BatchStream BatchFile::Read(Section section) const {
  const double row_bytes = section.BytesInMemory(schema()->num_fields()) /
                           static_cast<double>(std::max<int64_t>(section.rows, 1));
  const auto batch_rows =
      static_cast<int64_t>(std::clamp(kBatchBytes / std::max(row_bytes, 1.0), 1.0, kMostBatchRows));
  return [failure = failure_, plain = schema(), section = std::move(section), batch_rows,
          stored = BatchStream(), rows = int64_t{0}]() mutable {
    return Decoding(failure, [&]() -> Result<std::shared_ptr<arrow::RecordBatch>> {
      if (!stored) {
        ARROW_ASSIGN_OR_RAISE(stored, section.open(batch_rows));
      }
      ARROW_ASSIGN_OR_RAISE(const auto batch, stored());
      if (batch) {
        rows += batch->num_rows();
        return ToPlain(*batch, plain);
      }
      if (rows == section.rows) return nullptr;
      return Status::Invalid("found ", rows, " rows at byte ", section.offset,
                             ", where it promises ", section.rows);
    });
  };
}

Result<std::optional<BatchFile::Part>> BatchFile::NextPart() {
  for (;;) {
    if (streamed_.next) {
      ARROW_ASSIGN_OR_RAISE(auto batch, streamed_.next());
      if (batch) {
        return Part{streamed_.offset, [batch]() mutable { return std::exchange(batch, nullptr); }};
      }
      streamed_ = {};
    }
    ARROW_ASSIGN_OR_RAISE(const auto section, Decoding(failure_, sections_.next));
    if (!section) return std::nullopt;
    Part part{section->offset, Read(*section)};
    if (section->BytesInMemory(schema()->num_fields()) <= kLargestPartBytes) return part;
    streamed_ = std::move(part);
  }
}

}  // namespace ingate::columnar
