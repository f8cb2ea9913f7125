#include "ingate/report/progress_bar.h"

#include <sys/ioctl.h>

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

constexpr auto kInterval = std::chrono::milliseconds(100);
constexpr int64_t kCells = 24;

void Redraw(std::FILE* terminal, const std::string& line) {
  std::fputs(fmt::format("\r{}\x1b[K", line).c_str(), terminal);
  std::fflush(terminal);
}

}  // namespace

ProgressBar::~ProgressBar() {
  if (shown_) Redraw(terminal_, "");
}

void ProgressBar::Show(const Progress& progress) {
  if (Clock::now() - last_shown_ < kInterval) return;
  last_shown_ = Clock::now();
  shown_ = true;
  std::string line;
  if (progress.bytes_total > 0) {
    const int64_t done = std::min(progress.bytes_read, progress.bytes_total);
    line = fmt::format("[{:<{}}] {:3}%  ", std::string(done * kCells / progress.bytes_total, '#'),
                       kCells, done * 100 / progress.bytes_total);
  }
  line += fmt::format("{} MB  {}, {} bad", WithCommas(progress.bytes_read / 1'000'000),
                      Counted(progress.records, "record"), WithCommas(progress.bad_records));
  // A line that wraps cannot be drawn over.
  if (winsize size{}; ioctl(fileno(terminal_), TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    line.resize(std::min<size_t>(line.size(), size.ws_col - 1));
  }
  Redraw(terminal_, line);
}

}  // namespace ingate
