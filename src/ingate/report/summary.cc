#include "ingate/report/summary.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

constexpr size_t kMostGroups = 8;
constexpr size_t kMostNotes = 8;
constexpr size_t kMessageWidth = 110;

constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "1;32";
constexpr std::string_view kYellow = "1;33";

class Summary {
 public:
  Summary(const RunResult& result, bool color) : result_(result), color_(color) {
    std::error_code ignored;
    here_ = std::filesystem::current_path(ignored).string() + '/';
    for (const FileResult& file : result.files) by_status_[file.status].push_back(&file);
    read_ = by_status_[FileStatus::kLoaded];
    std::ranges::copy(by_status_[FileStatus::kRefused], std::back_inserter(read_));
  }

  std::string Write() && {
    Headline();
    if (result_.status == RunStatus::kLoaded || result_.total > 0) {
      Counts();
      Groups();
    }
    Notes();
    return std::move(out_);
  }

 private:
  std::string Shown(std::string_view path) const {
    return Printable(path.starts_with(here_) ? path.substr(here_.size()) : path);
  }

  std::string Painted(std::string_view color, std::string_view text) const {
    return color_ ? fmt::format("\x1b[{}m{}\x1b[0m", color, text) : std::string(text);
  }

  std::string Files(const std::vector<const FileResult*>& files) const {
    return files.size() == 1 ? Shown(files[0]->path) : Counted(std::ssize(files), "file");
  }

  void Headline() {
    if (result_.status == RunStatus::kNothingNew) {
      out_ += Painted(kGreen, "Nothing new");
      out_ += result_.files.empty() ? ": the sources hold no files\n" : "\n";
    } else if (result_.status == RunStatus::kRefused) {
      out_ += fmt::format("{} {}; nothing was published\n", Painted(kRed, "Refused"),
                          read_.empty() ? "the delivery" : Files(read_));
    } else {
      out_ += fmt::format("{} {} in {:.2f} s{}\n",
                          Painted(kGreen, result_.dry_run ? "Checked" : "Loaded"), Files(read_),
                          result_.seconds, result_.dry_run ? "; nothing was written" : "");
    }
  }

  void Counts() {
    const bool published = result_.status == RunStatus::kLoaded && !result_.dry_run;
    const size_t width = WithCommas(result_.total).size();
    const auto line = [&](int64_t count, std::string_view what, const std::string& place) {
      const double percent = RecordCounts{.total = result_.total, .dropped = count}.bad_pct();
      out_ += fmt::format("  {:>{}} {:<11} {:6.2f}%", WithCommas(count), width, what, percent);
      out_ += published && count > 0 && !place.empty() ? "  " + Shown(place) + '\n' : "\n";
    };
    out_ += fmt::format("  {}{}\n", Counted(result_.total, "record"),
                        by_status_[FileStatus::kRefused].empty() ? "" : " until then");
    line(result_.clean, "clean", result_.destination);
    if (result_.dropped > 0) {
      line(result_.dropped, "dropped", "");
    } else {
      line(result_.quarantined, published ? "quarantined" : "bad", result_.quarantine);
    }
  }

  void Groups() {
    if (result_.groups.empty()) return;
    const auto shown =
        std::span(result_.groups).first(std::min(kMostGroups, result_.groups.size()));
    const size_t width = WithCommas(result_.total).size();
    int64_t others = result_.bad();
    out_ += '\n';
    for (const auto& [count, first] : shown) {
      const std::string place = read_.size() == 1
                                    ? fmt::format("line {}", first.line)
                                    : fmt::format("{}:{}", Shown(first.path), first.line);
      out_ +=
          fmt::format("  {:>{}} {:<11} {}{}: {}\n", WithCommas(count), width, first.reason,
                      count == 1 ? "" : "e.g. ", place, Printable(first.message, kMessageWidth));
      others -= count;
    }
    if (others > 0) out_ += fmt::format("  {:>{}} others\n", WithCommas(others), width);
  }

  void Note(std::string_view label, const std::vector<std::string>& lines,
            std::string_view color = "1") {
    for (size_t i = 0; i < std::min(lines.size(), kMostNotes + 1); ++i) {
      notes_ += fmt::format("{} {}\n", Painted(color, label),
                            i < kMostNotes ? lines[i]
                                           : fmt::format("{} more; --json lists them all",
                                                         lines.size() - kMostNotes));
    }
  }

  std::vector<std::string> Decisions() const {
    std::vector<std::string> lines;
    std::map<std::string_view, std::vector<const FileResult*>> files;
    for (const FileResult* file : read_) {
      for (const std::string& decision : file->findings.decisions) {
        if (files[decision].empty()) lines.push_back(decision);
        files[decision].push_back(file);
      }
    }
    for (std::string& line : lines) {
      if (read_.size() > 1) line += fmt::format(" ({})", Files(files[line]));
    }
    return lines;
  }

  std::vector<std::string> SkippedLineCounts() const {
    SkippedLines lines;
    int64_t first_headers = 0;
    for (const FileResult* file : read_) {
      lines += file->skipped_lines;
      first_headers += file->findings.header.empty() ? 0 : 1;
    }
    if (lines == SkippedLines{.header = first_headers}) return {};
    std::vector<std::string> parts;
    for (const auto& [count, noun] :
         {std::pair(lines.title, "title line"), std::pair(lines.header, "header line"),
          std::pair(lines.comment, "comment line"), std::pair(lines.blank, "blank line")}) {
      if (count > 0) parts.push_back(Counted(count, noun));
    }
    return {Listed(parts)};
  }

  std::vector<std::string> DriftLines() const {
    std::vector<std::string> lines;
    for (const Drift& drift : result_.drift) {
      const std::string where = drift.files == 1 ? Shown(drift.path) : Counted(drift.files, "file");
      const std::string column = Quoted(drift.column);
      if (drift.kind == "added") {
        lines.push_back(
            fmt::format("unknown column {} in {}; its values go to _rescued_data", column, where));
      } else if (drift.kind == "absent") {
        lines.push_back(fmt::format("no column {} in {}; it is null", column, where));
      } else {
        lines.push_back(fmt::format(
            "column {} in {} differs from its folder, whose value goes to _rescued_data", column,
            where));
      }
    }
    return lines;
  }

  std::vector<std::string> FileNotes(FileStatus status) {
    std::vector<std::string> lines;
    for (const FileResult* file : by_status_[status]) {
      lines.push_back(status == FileStatus::kUnreadable ? file->note
                                                        : Shown(file->path) + ": " + file->note);
    }
    return lines;
  }

  void Notes() {
    Note("Worked out:", Decisions());
    Note("Not records:", SkippedLineCounts());
    Note("Drift:", DriftLines(), kYellow);
    if (const auto& held = by_status_[FileStatus::kAlreadyLoaded]; !held.empty()) {
      Note("Skipped:", {Files(held) + ", which the table already holds"});
    }
    Note("Skipped:", FileNotes(FileStatus::kDuplicateSkipped));
    Note("Skipped:", FileNotes(FileStatus::kChangeSkipped), kYellow);
    Note("Set aside:", FileNotes(FileStatus::kUnreadable), kYellow);
    if (result_.alert_triggered && result_.status != RunStatus::kRefused) {
      if (const std::string hint = result_.groups.front().first.Hint(); !hint.empty())
        Note("Hint:", {hint});
      Note("Alert:",
           {fmt::format("{} ({:.2f}%), over --warn-above {}", Counted(result_.bad(), "bad record"),
                        result_.bad_pct(), result_.warn_above)},
           kYellow);
    }
    if (!notes_.empty() && result_.status != RunStatus::kNothingNew) out_ += '\n';
    out_ += notes_;
  }

  const RunResult& result_;
  bool color_;
  std::string here_;
  std::map<FileStatus, std::vector<const FileResult*>> by_status_;
  std::vector<const FileResult*> read_;
  std::string out_;
  std::string notes_;
};

}  // namespace

std::string Summarize(const RunResult& result, bool color) {
  return Summary(result, color).Write();
}

}  // namespace ingate
