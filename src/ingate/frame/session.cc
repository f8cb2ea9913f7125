#include "ingate/frame/session.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <utility>

#include <fmt/core.h>

#include "ingate/base/parallel.h"

namespace ingate {
namespace {

// "local" is one thread and "local[4]" four. Any other master means all cores.
int ThreadsOf(const Conf& conf) {
  constexpr std::string_view kLocal = "local[";
  const auto master = conf.find("spark.master");
  int threads = AvailableCores();
  if (master == conf.end()) return threads;
  const std::string& text = master->second;
  if (text == "local") return 1;
  if (text.starts_with(kLocal)) {
    std::from_chars(text.data() + kLocal.size(), text.data() + text.size(), threads);
  }
  return std::clamp(threads, 1, Session::kMaxThreads);
}

}  // namespace

struct Session::State {
  std::mutex mutex;
  Conf conf;
  std::shared_ptr<const Settings> settings;

  Status Change(const std::function<void(Conf*)>& change) {
    const std::scoped_lock lock(mutex);
    Conf changed = conf;
    change(&changed);
    ARROW_ASSIGN_OR_RAISE(Settings parsed, ParseSettings(changed));
    conf = std::move(changed);
    settings = std::make_shared<const Settings>(std::move(parsed));
    return Status::OK();
  }
};

Session::Session() : state_(std::make_shared<State>()) {
  state_->settings = std::make_shared<const Settings>(ParseSettings({}).ValueOrDie());
}

Status Session::Set(const std::string& key, const std::string& value) const {
  return state_->Change([&](Conf* conf) { (*conf)[key] = value; });
}

void Session::Unset(const std::string& key) const {
  // Each setting is checked on its own, so the rest still parse.
  static_cast<void>(state_->Change([&](Conf* conf) { conf->erase(key); }));
}

std::shared_ptr<const Settings> Session::settings() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->settings;
}

Runtime Session::RuntimeFor(const RunOptions& run) const {
  Runtime runtime{ThreadsOf(settings()->conf), StopToken(run.stop), run.warn};
  if (!runtime.warn) {
    runtime.warn = [](const std::string& text) { fmt::print(stderr, "ingate: {}\n", text); };
  }
  return runtime;
}

}  // namespace ingate
