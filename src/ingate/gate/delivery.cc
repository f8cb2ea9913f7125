#include "ingate/gate/delivery.h"

#include <string>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/parallel.h"
#include "ingate/base/text.h"
#include "ingate/io/input.h"

namespace ingate {
namespace {

Status CompareWithTable(const Job& job, const Ledger& ledger, DeliveredFile* file) {
  const std::string& path = file->source.path;
  ARROW_ASSIGN_OR_RAISE(const auto input, Input::Open(file->source, job.read.encoding, job.stop));
  ARROW_ASSIGN_OR_RAISE(const Digest text, DigestText(input.get(), job.stop));
  ARROW_RETURN_NOT_OK(input->CheckUnchanged());
  const Ledger::Load* earlier = ledger.FindPath(path);
  if (ledger.HasText(path, text)) {
    file->Skip(FileStatus::kAlreadyLoaded);
    file->result.text_digest = text;
  } else if (earlier != nullptr && job.on_change == OnKnown::kSkip) {
    file->Skip(FileStatus::kChangeSkipped, "it has changed since run " + earlier->run_id);
  } else if (earlier != nullptr && job.on_change == OnKnown::kRefuse) {
    return Refusal("FILE_CHANGED",
                   fmt::format("{} has changed since run {} loaded it. Say what that means: "
                               "--on-change append loads all of it as a new delivery, --on-change "
                               "skip leaves it, and --write-mode overwrite rebuilds the table.",
                               Printable(path), Printable(earlier->run_id)));
  }
  return Status::OK();
}

}  // namespace

void DeliveredFile::Skip(FileStatus status, std::string note) {
  wanted = false;
  result = BlankResult();
  result.status = status;
  result.note = std::move(note);
}

Result<std::vector<DeliveredFile>> ListDelivery(const Job& job) {
  ARROW_ASSIGN_OR_RAISE(std::vector<SourceFile> sources,
                        ListSources(job.sources, {job.read.recursive_file_lookup,
                                                  job.read.path_glob_filter, job.read.base_path}));
  std::vector<DeliveredFile> files;
  for (SourceFile& source : sources) {
    DeliveredFile& file = files.emplace_back(DeliveredFile{std::move(source)});
    file.result = file.BlankResult();
  }
  return files;
}

Status SetAsideOrFail(const Job& job, const Status& failure, DeliveredFile* file) {
  if (job.read.ignore_corrupt_files && KindOf(failure) == ErrorKind::kUnreadable) {
    file->Skip(FileStatus::kUnreadable, failure.message());
    return Status::OK();
  }
  file->result.status = FileStatus::kRefused;
  return failure;
}

Status SkipKnownPaths(const Job& job, const Ledger& ledger, std::vector<DeliveredFile>* files) {
  std::vector<DeliveredFile*> to_compare;
  for (DeliveredFile& file : *files) {
    if (ledger.HasStamp(file.source.path, file.source.stamp)) {
      file.Skip(FileStatus::kAlreadyLoaded);
    } else if (!file.source.read_once && ledger.HasPath(file.source.path)) {
      to_compare.push_back(&file);
    }
  }
  std::vector<Status> outcomes(to_compare.size());
  ARROW_RETURN_NOT_OK(ParallelFor(to_compare.size(), job.threads, [&](size_t i) {
    outcomes[i] = CompareWithTable(job, ledger, to_compare[i]);
    return job.stop.Check();
  }));
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (!outcomes[i].ok()) ARROW_RETURN_NOT_OK(SetAsideOrFail(job, outcomes[i], to_compare[i]));
  }
  return Status::OK();
}

}  // namespace ingate
