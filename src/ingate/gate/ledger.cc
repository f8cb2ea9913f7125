#include "ingate/gate/ledger.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "ingate/base/text.h"

namespace ingate {

Result<Ledger> Ledger::Read(std::span<const std::string> run_records) {
  const std::string no_records = ToString(Digest());
  Ledger ledger;
  try {
    for (const std::string& text : run_records) {
      const auto record = nlohmann::json::parse(text);
      for (const auto& file : record.at("files")) {
        if (!file.contains("identity")) continue;
        const auto& identity = file["identity"];
        const Load load{record.at("run_id"), file.at("path")};
        Known& known = ledger.paths_[load.path];
        known.stamps.insert(identity.at("stamp").get<std::string>());
        known.texts.insert(identity.at("text").get<std::string>());
        // A file without records may be one that was still to be filled.
        const std::string records = identity.at("records");
        if (records == no_records) continue;
        known.latest = load;
        ledger.records_.emplace(records, load);
      }
    }
  } catch (const nlohmann::json::exception& error) {
    return CouldNotRun("DAMAGED_RUN_RECORD",
                       fmt::format("A run record in the table's _ingate/runs is damaged: {}",
                                   Printable(error.what())));
  }
  return ledger;
}

const Ledger::Known* Ledger::Find(const std::string& path) const {
  const auto found = paths_.find(AsUtf8(path));
  return found == paths_.end() ? nullptr : &found->second;
}

bool Ledger::HasStamp(const std::string& path, const std::string& stamp) const {
  const Known* known = Find(path);
  return known != nullptr && !stamp.empty() && known->stamps.contains(stamp);
}

bool Ledger::HasText(const std::string& path, const Digest& text) const {
  const Known* known = Find(path);
  return known != nullptr && known->texts.contains(ToString(text));
}

const Ledger::Load* Ledger::FindPath(const std::string& path) const {
  const Known* known = Find(path);
  return known != nullptr && known->latest ? &*known->latest : nullptr;
}

const Ledger::Load* Ledger::FindRecords(const Digest& records) const {
  const auto found = records_.find(ToString(records));
  return found == records_.end() ? nullptr : &found->second;
}

}  // namespace ingate
