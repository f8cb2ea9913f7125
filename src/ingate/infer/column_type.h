// The type that one profile's values call for, and the reasons.
#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/infer/census.h"
#include "ingate/infer/classifier.h"

namespace ingate::infer {

/// Types widen within a family. Between families there is only STRING.
enum class Family : uint8_t { kNone, kText, kBoolean, kNumber, kTime, kArray, kObject };

/// A bit for each of kNullLikeWords.
using WordSet = std::bitset<kNullLikeWords.size()>;

class ColumnType {
 public:
  /// The profile, the census and the settings outlive it.
  ColumnType(std::string path, const Profile& profile, const Census& census,
             const Settings& settings);

  const std::string& path() const { return path_; }
  const Profile& profile() const { return profile_; }

  /// That of the answer: kNone if there are no values, and kText after a fall-back.
  Family family() const;

  /// STRING for arrays and objects too.
  std::shared_ptr<arrow::DataType> ScalarType() const;

  /// Whether the answer's spelling goes by the votes of this class.
  bool Votes(const ValueClass& value) const;
  void set_reading(Reading reading) { reading_ = reading; }
  void set_null_words(WordSet words) { null_words_ = words; }

  /// The values that the majority's type would reject.
  Sighting Misfits() const;
  bool MostValuesFit() const;

  /// Drops the values whose spelling is open, and looks for a majority again.
  void DistrustSpelling(std::string why);
  void FallBack(std::string why);

  std::vector<std::string> Explain() const;

 private:
  void FindMajority();
  Family FamilyOf(const ValueClass& value) const;
  bool IsValue(const ValueClass& value) const;
  bool IsCode(const ValueClass& value) const;
  bool Fits(const ValueClass& value) const;
  bool Has(Kind kind) const;
  Sighting Codes() const;
  std::shared_ptr<arrow::DataType> MajorityType() const;
  /// The type that keeps every digit of every number, or null.
  std::shared_ptr<arrow::DataType> ExactType() const;
  void ChooseNumberType();
  Sighting Numbers(Precision precision) const;
  std::string MajorityName() const;
  std::string Example(const Sighting& values) const;
  std::string Share(int64_t count) const;
  void ExplainRounding(std::vector<std::string>* lines) const;
  void ExplainWidening(std::vector<std::string>* lines) const;

  std::string path_;
  const Profile& profile_;
  const Census& census_;
  const Settings& settings_;
  bool has_fractions_ = false;
  bool has_timestamps_ = false;
  Family majority_ = Family::kNone;
  std::shared_ptr<arrow::DataType> number_type_;
  /// The numbers that rule out DOUBLE, where it would be the answer.
  Sighting rounded_;
  Reading reading_ = 0;
  WordSet null_words_;
  std::string distrust_;
  std::string fall_back_;
};

}  // namespace ingate::infer
