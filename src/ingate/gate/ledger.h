#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "ingate/base/error.h"
#include "ingate/scan/digest.h"

namespace ingate {

/// Which files a table holds, so that each is loaded once.
class Ledger {
 public:
  struct Load {
    std::string run_id;
    std::string path;
  };

  /// From the run records that the table keeps.
  static Result<Ledger> Read(std::span<const std::string> run_records);

  bool HasPath(const std::string& path) const { return Find(path) != nullptr; }
  bool HasStamp(const std::string& path, const std::string& stamp) const;
  bool HasText(const std::string& path, const Digest& text) const;

  /// The last load of any records from this path, or null.
  const Load* FindPath(const std::string& path) const;

  /// The first load of these records, or null.
  const Load* FindRecords(const Digest& records) const;

 private:
  struct Known {
    std::set<std::string> stamps;
    std::set<std::string> texts;
    std::optional<Load> latest;
  };

  const Known* Find(const std::string& path) const;

  std::map<std::string, Known> paths_;
  std::map<std::string, Load> records_;
};

}  // namespace ingate
