#include "ingate/gate/run_result.h"

#include <algorithm>
#include <array>

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include "ingate/base/text.h"

namespace ingate {
namespace {

using Json = nlohmann::ordered_json;

std::string IsoTime(int64_t micros) {
  constexpr int64_t kMicrosPerSecond = 1'000'000;
  return fmt::format("{:%FT%T}.{:06}Z", fmt::gmtime(micros / kMicrosPerSecond),
                     micros % kMicrosPerSecond);
}

Json CountsOf(const RecordCounts& counts) {
  return {{"total", counts.total},
          {"clean", counts.clean},
          {"quarantined", counts.quarantined},
          {"dropped", counts.dropped}};
}

Json FileJson(const FileResult& file) {
  Json json = {{"path", AsUtf8(file.path)}, {"status", Name(file.status)}, {"bytes", file.bytes}};
  if (!file.note.empty()) json["note"] = file.note;
  json.update(CountsOf(file));
  if (file.status == FileStatus::kLoaded || file.status == FileStatus::kRefused) {
    const SkippedLines& skipped = file.skipped_lines;
    json["skipped_lines"] = {{"title", skipped.title},
                             {"header", skipped.header},
                             {"comment", skipped.comment},
                             {"blank", skipped.blank}};
    json["header"] = file.findings.header;
    json["titles"] = file.findings.titles;
    json["options"] = file.findings.options;
    json["spellings"] = file.findings.spellings;
    json["decisions"] = file.findings.decisions;
  }
  if (file.status == FileStatus::kLoaded || file.text_digest.count > 0) {
    json["identity"] = {{"stamp", file.stamp},
                        {"text", ToString(file.text_digest)},
                        {"records", ToString(file.record_digest)}};
  }
  return json;
}

Json SampleJson(const RejectSample& sample) {
  return {{"reason", sample.reason},
          {"column", sample.column.empty() ? Json() : Json(sample.column)},
          {"path", AsUtf8(sample.path)},
          {"line", sample.line}};
}

}  // namespace

std::string RejectSample::Hint() const {
  constexpr auto kNullWords =
      std::to_array<std::string_view>({"n/a", "#n/a", "na", "null", "none", "nil", "-", "\\n"});
  if (reason == "encoding")
    return "If the file is in another encoding, name it with the option encoding.";
  if (reason != "type" || std::ranges::find(kNullWords, AsciiLower(value)) == kNullWords.end())
    return "";
  return fmt::format("If {} means no value, set the option nullValue={}.", Quoted(value), value);
}

std::string_view Name(RunStatus status) {
  constexpr std::array<std::string_view, 3> kNames = {"loaded", "nothing_new", "refused"};
  return kNames.at(static_cast<size_t>(status));
}

std::string_view Name(FileStatus status) {
  constexpr std::array<std::string_view, 7> kNames = {
      "loaded",     "already_loaded", "duplicate_skipped", "change_skipped",
      "unreadable", "refused",        "not_read"};
  return kNames.at(static_cast<size_t>(status));
}

std::string ToJson(const RunResult& result) {
  Json json = {{"run_id", result.run_id}, {"status", Name(result.status)}};
  if (result.status == RunStatus::kRefused) json["refusal"] = result.refusal;
  json["dry_run"] = result.dry_run;
  json.update(CountsOf(result));
  json["bad_pct"] = result.bad_pct();
  json["alert_triggered"] = result.alert_triggered;
  json["reasons"] = result.reasons;

  json["reject_groups"] = Json::array();
  for (const RejectGroup& group : result.groups) {
    Json& entry = json["reject_groups"].emplace_back(SampleJson(group.first));
    entry["count"] = group.count;
    // DROPMALFORMED stores nothing of a record, and a message quotes its values.
    if (result.dropped == 0) entry["message"] = group.first.message;
  }
  for (const RejectSample& sample : result.samples) {
    Json& entry = json["samples"].emplace_back(SampleJson(sample));
    entry["message"] = sample.message;
    entry["record"] = sample.record;
  }
  json["drift"] = Json::array();
  for (const Drift& drift : result.drift) {
    json["drift"].push_back({{"kind", drift.kind},
                             {"column", drift.column},
                             {"path", AsUtf8(drift.path)},
                             {"files", drift.files}});
  }
  json["files"] = Json::array();
  for (const FileResult& file : result.files) json["files"].push_back(FileJson(file));

  json["started"] = IsoTime(result.started);
  json["seconds"] = result.seconds;
  json["destination"] = result.destination.empty() ? Json() : Json(result.destination);
  json["quarantine"] = result.quarantine.empty() ? Json() : Json(result.quarantine);
  json["schema"] = result.schema;
  json["options"] = Json::object();
  for (const auto& [name, value] : result.options) {
    json["options"].erase(name);  // The order says which of two spellings of a name won.
    json["options"][name] = value;
  }
  json["warn_above"] = result.warn_above;
  json["fail_above"] = result.fail_above;
  // What is left for Printable to spell out, it spells as JSON does.
  return Printable(json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace ingate
