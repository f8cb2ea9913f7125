#include "ingate/scan/scan.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <arrow/type.h>

#include "ingate/base/parallel.h"

namespace ingate {
namespace {

constexpr int64_t kBlockBytes = 512 << 10;
// Each column costs a few allocations a block, so wide files get larger blocks.
constexpr int64_t kBlockBytesPerColumn = 4 << 10;
constexpr int64_t kLargestBlockBytes = 8 << 20;
// How much text is read to guess where a block may end.
constexpr int64_t kNarrowProbe = 4 << 10;
constexpr size_t kBlocksAheadPerThread = 4;

// What is kept of a parsed block until its turn.
struct Piece {
  int64_t consumed = 0;
  int64_t lines = 0;
  FileTotals totals;
  std::optional<FileProblem> problem;
  std::unique_ptr<BlockOutput> output;
};

struct Block {
  int64_t begin = 0;
  int64_t end = 0;
  bool last = false;
  bool ready = false;
  Status status;
  Digest text;
  Piece piece;
  // Of a file that cuts itself.
  std::optional<BlockSource::Part> part;
  std::vector<Piece> pieces;
};

struct OpenFile {
  OpenFile(size_t file_index, int64_t probe) : index(file_index), widest_probe(probe) {}

  const size_t index;
  // One thread at a time opens the file or cuts its next block.
  bool cutting = false;
  bool all_cut = false;
  TextSource source;
  int64_t next_begin = 0;
  // Grows after a wrong guess, as in a file whose quoted fields are longer than the probe.
  std::atomic<int64_t> widest_probe;
  std::deque<Block> blocks;
  // For the thread that hands blocks on.
  Cursor cursor;
  FileTotals totals;
  Status failure;
};

class Scanner {
 public:
  Scanner(size_t files, const arrow::Schema& schema, const ScanOptions& options, ScanClient* client)
      : file_count_(files),
        schema_(schema),
        stop_(options.stop),
        digests_(options.digests),
        block_bytes_(options.block_bytes > 0
                         ? options.block_bytes
                         : std::clamp(schema.num_fields() * kBlockBytesPerColumn, kBlockBytes,
                                      kLargestBlockBytes)),
        narrow_probe_(std::min(kNarrowProbe, 4 * block_bytes_)),
        blocks_ahead_(kBlocksAheadPerThread * options.threads),
        client_(client) {}

  Status RunWorker() {
    std::optional<BlockReader> reader;
    std::unique_lock lock(mutex_);
    while (status_.ok() && (!files_.empty() || next_file_ < file_count_)) {
      const bool hand_on = CanHandOn();
      OpenFile* file = hand_on ? nullptr : FileToCut();
      if (!hand_on && file == nullptr) {
        changed_.wait(lock);
        continue;
      }
      const Status status = Guarded([&] {
        if (!reader) reader.emplace(schema_, stop_);
        return hand_on ? HandOnBlock(&*reader, &lock) : ParseBlock(file, &*reader, &lock);
      });
      if (!lock.owns_lock()) lock.lock();
      status_ &= status;
      changed_.notify_all();
    }
    return status_;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  bool CanHandOn() const {
    return !handing_on_ && !files_.empty() && !files_.front().blocks.empty() &&
           files_.front().blocks.front().ready;
  }

  // The first file has its own allowance, so that later ones can never starve it.
  OpenFile* FileToCut() {
    size_t later_blocks = 0;
    for (const OpenFile& file : files_)
      later_blocks += &file == &files_.front() ? 0 : file.blocks.size();
    for (OpenFile& file : files_) {
      const size_t ahead = &file == &files_.front() ? file.blocks.size() : later_blocks;
      if (!file.cutting && !file.all_cut && ahead < blocks_ahead_) return &file;
    }
    if (next_file_ == file_count_ || later_blocks >= blocks_ahead_) return nullptr;
    return &files_.emplace_back(next_file_++, narrow_probe_);
  }

  // A failure waits in the block, so that failures too are met in file order.
  Status ParseBlock(OpenFile* file, BlockReader* reader, Lock* lock) {
    Block* block = &file->blocks.emplace_back();
    file->cutting = true;
    lock->unlock();
    block->status = Cut(file, block);
    lock->lock();
    block->last |= !block->status.ok();
    file->all_cut |= block->last;
    file->cutting = false;
    changed_.notify_all();
    lock->unlock();
    if (block->status.ok()) {
      block->status =
          file->source.blocks ? ReadPart(*file, block, reader) : ParseOnGuess(*file, block, reader);
    }
    lock->lock();
    block->ready = true;
    return Status::OK();
  }

  Status Cut(OpenFile* file, Block* block) const {
    if (!file->source.input) {
      ARROW_ASSIGN_OR_RAISE(file->source, client_->Open(file->index));
      file->cursor.place = file->source.start;
      file->next_begin = file->source.start.offset;
      ARROW_ASSIGN_OR_RAISE(
          file->totals.text,
          digests_ ? DigestHead(file->source.input.get(), file->next_begin) : Digest());
    }
    if (file->source.blocks) {
      ARROW_ASSIGN_OR_RAISE(block->part, file->source.blocks->NextPart());
      block->last = !block->part;
      return Status::OK();
    }
    block->begin = file->next_begin;
    const int64_t near = block->begin + block_bytes_;
    std::string window;
    std::optional<BoundaryGuess> guess;
    for (const int64_t probe : {narrow_probe_, file->widest_probe.load()}) {
      if ((guess && guess->sure) || probe <= std::ssize(window)) break;
      window.resize(probe);
      ARROW_ASSIGN_OR_RAISE(const size_t size, file->source.input->ReadAt(near, window));
      if (size < window.size()) {
        const int64_t end = near + static_cast<int64_t>(size);
        block->end =
            std::max(block->begin, std::min(end, file->source.input->size().value_or(end)));
        block->last = true;
        return Status::OK();
      }
      guess = file->source.format->GuessBoundary(window);
    }
    file->next_begin = block->end = near + (guess ? static_cast<int64_t>(guess->offset) : 0);
    return Status::OK();
  }

  Status ParseOnGuess(const OpenFile& file, Block* block, BlockReader* reader) const {
    ARROW_RETURN_NOT_OK(reader->Parse(file.source, block->begin, block->end));
    block->end = std::min(block->end, block->begin + std::ssize(reader->block().text));
    if (digests_) block->text = reader->DigestRange();
    ARROW_ASSIGN_OR_RAISE(block->piece, Keep(file, reader->block()));
    return Status::OK();
  }

  Status ReadPart(const OpenFile& file, Block* block, BlockReader* reader) const {
    const std::optional<BlockSource::Part> part = std::move(block->part);
    block->part.reset();
    if (!part) return Status::OK();
    block->begin = part->offset;
    for (;;) {
      ARROW_ASSIGN_OR_RAISE(const bool filled, reader->ReadNext(file.source, *part));
      if (!filled) return Status::OK();
      ARROW_ASSIGN_OR_RAISE(auto output, client_->Convert(file.index, reader->block()));
      block->pieces.push_back({.lines = reader->block().records, .output = std::move(output)});
    }
  }

  Status TakePart(OpenFile* file, const Block& block) const {
    FileTotals& totals = file->totals;
    for (const Piece& piece : block.pieces) {
      ARROW_RETURN_NOT_OK(
          client_->Take(file->index, piece.output.get(), {block.begin, totals.records + 1}));
      totals.records += piece.lines;
    }
    if (!block.last) return Status::OK();
    if (digests_) {
      ARROW_ASSIGN_OR_RAISE(totals.text, DigestText(file->source.input.get(), stop_));
      if (totals.records > 0) totals.record_digest = {totals.records, totals.text.sum};
    }
    return file->source.input->CheckUnchanged();
  }

  Result<Piece> Keep(const OpenFile& file, const ParsedBlock& parsed) const {
    if (parsed.consumed == 0) return Piece();
    ARROW_ASSIGN_OR_RAISE(auto output, client_->Convert(file.index, parsed));
    return Piece{
        .consumed = parsed.consumed,
        .lines = parsed.lines,
        .totals = {parsed.records, parsed.skipped, {}, digests_ ? DigestRecords(parsed) : Digest()},
        .problem = parsed.problem,
        .output = std::move(output)};
  }

  Status HandOnBlock(BlockReader* reader, Lock* lock) {
    OpenFile* file = &files_.front();
    Block block = std::move(file->blocks.front());
    file->blocks.pop_front();
    handing_on_ = true;
    lock->unlock();

    if (file->failure.ok()) {
      file->failure = TakeRecords(file, &block, reader);
      if (!file->failure.ok()) {
        ARROW_RETURN_NOT_OK(client_->Close(file->index, file->failure));
      } else if (block.last) {
        ARROW_RETURN_NOT_OK(client_->Close(file->index, file->totals));
      }
    }

    lock->lock();
    file->all_cut |= !file->failure.ok();
    if (file->all_cut && file->blocks.empty()) files_.pop_front();
    handing_on_ = false;
    changed_.notify_all();
    lock->unlock();
    return client_->Work();
  }

  // Hands on every record that starts in the block.
  Status TakeRecords(OpenFile* file, Block* block, BlockReader* reader) const {
    ARROW_RETURN_NOT_OK(block->status);
    if (file->source.blocks) return TakePart(file, *block);
    file->totals.text += block->text;
    const Place& place = file->cursor.place;
    if (place.offset == block->begin) {
      ARROW_RETURN_NOT_OK(TakePiece(file, block->piece));
    } else if (file->widest_probe < 4 * block_bytes_) {
      file->widest_probe = 2 * file->widest_probe;
    }
    while (place.offset < block->end) {
      ARROW_RETURN_NOT_OK(reader->ParseNext(file->source, &file->cursor, block->end));
      if (reader->block().consumed == 0) break;  // The file shrank, which is refused below.
      ARROW_ASSIGN_OR_RAISE(const Piece piece, Keep(*file, reader->block()));
      ARROW_RETURN_NOT_OK(TakePiece(file, piece));
    }
    return block->last ? file->source.input->CheckUnchanged()
                       : file->source.input->Release(block->end);
  }

  Status TakePiece(OpenFile* file, const Piece& piece) const {
    if (piece.consumed == 0) return Status::OK();
    Place& place = file->cursor.place;
    ARROW_RETURN_NOT_OK(client_->Take(file->index, piece.output.get(), place));
    if (piece.problem) return FailureOf(*piece.problem, file->source.path, place.line);
    place.offset += piece.consumed;
    place.line += piece.lines;
    file->totals.records += piece.totals.records;
    file->totals.skipped += piece.totals.skipped;
    file->totals.record_digest += piece.totals.record_digest;
    return Status::OK();
  }

  const size_t file_count_;
  const arrow::Schema& schema_;
  const StopToken stop_;
  const bool digests_;
  const int64_t block_bytes_;
  const int64_t narrow_probe_;
  const size_t blocks_ahead_;
  ScanClient* const client_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<OpenFile> files_;
  size_t next_file_ = 0;
  bool handing_on_ = false;
  Status status_;
};

}  // namespace

Status Scan(size_t files, const arrow::Schema& schema, const ScanOptions& options,
            ScanClient* client) {
  Scanner scanner(files, schema, options, client);
  return ParallelFor(options.threads, options.threads,
                     [&](size_t /*worker*/) { return scanner.RunWorker(); });
}

}  // namespace ingate
