#include "ingate/survey/verdict.h"

#include <string_view>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

// The votes of the values whose set of readings passes `test`.
template <typename Test>
Votes TallyIf(const Ballot::ColumnVotes& column_votes, Test test) {
  Votes total;
  for (const auto& [fitting, votes] : column_votes) {
    if (!test(fitting)) continue;
    if (total.count == 0 || votes.line < total.line)
      total = {total.count, votes.line, votes.example};
    total.count += votes.count;
  }
  return total;
}

// Of the values that fit any of `some` and none of `none`.
Votes Tally(const Ballot::ColumnVotes& votes, ReadingSet some, ReadingSet none = 0) {
  return TallyIf(votes, [&](ReadingSet set) { return (set & some) != 0 && (set & none) == 0; });
}

// What a column's values say of one decimal mark. The examples are for the point.
struct MarkVotes {
  MarkVotes(const Ballot::ColumnVotes& votes, Reading plain_reading)
      : plain(plain_reading), grouped(plain + 1) {
    const ReadingSet other = SetOf(plain == kPoint ? kCommaGrouped : kPointGrouped);
    proofs = Tally(votes, SetOf(grouped), other | kNoInteger).count;
    bad_integers = Tally(votes, SetOf(grouped), other).count - proofs;
    thousands = Tally(votes, SetOf(grouped), SetOf(plain)).count;
    open = TallyIf(votes, [&](ReadingSet set) {
      return (set & (SetOf(plain) | SetOf(grouped) | other)) == (SetOf(grouped) | other);
    });
  }

  Reading plain;
  Reading grouped;
  int64_t proofs = 0;        // 4.5 and 1,234.5
  int64_t thousands = 0;     // 1,234.5 and 1,250
  int64_t bad_integers = 0;  // 4.5 in an integer column
  Votes open;                // 1,250
};

class Judge {
 public:
  Judge(const Election& election, const Ballot& ballot) : election_(election), ballot_(ballot) {
    verdict_.readings.resize(election.questions.size());
  }

  Verdict Decide() && {
    const int32_t columns = election_.schema->num_fields();
    for (column_ = 0; column_ < columns; ++column_) {
      if (election_.questions[column_] != Question::kFraction) continue;
      const int64_t points = MarkVotes(ballot_.Of(column_), kPoint).proofs;
      const int64_t commas = MarkVotes(ballot_.Of(column_), kComma).proofs;
      if (points > commas) points_in_file_ += points;
      if (commas > points) commas_in_file_ += commas;
    }
    for (column_ = 0; column_ < columns; ++column_) {
      const Question question = election_.questions[column_];
      if (question == Question::kNone) continue;
      const Ballot::ColumnVotes& votes = ballot_.Of(column_);
      verdict_.readings[column_] = question == Question::kDate ? DecideDates(votes)
                                   : question == Question::kInteger
                                       ? DecideIntegers({votes, kPoint}, {votes, kComma})
                                       : DecideMark({votes, kPoint}, {votes, kComma});
    }
    return std::move(verdict_);
  }

 private:
  void Refuse(std::string_view condition, const Votes& votes, std::string_view problem) {
    verdict_.needs_more = true;
    verdict_.doubts.emplace(
        column_, fmt::format("{} at line {} {}", Quoted(votes.example), votes.line, problem));
    verdict_.refusal &=
        Refusal(condition, fmt::format("{}:{}: {} {} {}", Printable(election_.path), votes.line,
                                       Printable(election_.schema->field(column_)->name()),
                                       Quoted(votes.example), problem));
  }

  Reading DecideDates(const Ballot::ColumnVotes& votes) {
    verdict_.has_blanks |= votes.empty();
    if (votes.empty() || (votes.size() == 1 && votes.contains(SetOf(0)))) return 0;
    Reading best = 0;
    Votes most;
    for (int reading = 0; reading < Readings::date_readings(); ++reading) {
      if (Votes fitting = Tally(votes, SetOf(reading)); fitting.count > most.count) {
        most = std::move(fitting);
        best = reading;
      }
    }
    const DateReading winner = Readings::Describe(best);
    const arrow::DataType& type = *election_.schema->field(column_)->type();
    const std::string_view option = Readings::FormatOption(type);
    const std::string_view time =
        type.id() == arrow::Type::DATE32 ? "" : " with the time's pattern";
    if (winner.two_digit_year) {
      Refuse("AMBIGUOUS_DATE_FORMAT", most,
             fmt::format("has a two-digit year, which leaves the century and the order open. Set "
                         "the option {}, such as {}{}; it reads the years 2000 to 2099.",
                         option, winner.date_pattern, time));
    }
    if (!winner.twin) return best;

    const std::string next_step =
        fmt::format("Set the option {} to {} or {}{}.", option, winner.date_pattern,
                    Readings::Describe(*winner.twin).date_pattern, time);
    const ReadingSet twins = Readings::Describe(*winner.twin).same_date;
    const Votes proof = Tally(votes, winner.same_date, twins);
    const Votes against = Tally(votes, twins, winner.same_date);
    const Votes open = TallyIf(
        votes, [&](ReadingSet set) { return (set & SetOf(best)) != 0 && (set & kTwoDates) != 0; });
    if (against.count > 0) {
      Refuse("AMBIGUOUS_DATE_FORMAT", against,
             fmt::format("and {} in line {} put day and month in opposite orders. {}",
                         Quoted(proof.example), proof.line, next_step));
    } else if (proof.count == 0 && open.count > 0) {
      Refuse("AMBIGUOUS_DATE_FORMAT", open,
             "reads both day first and month first, and no value settles it. " + next_step);
    }
    verdict_.needs_more |= proof.count == 0;
    return best;
  }

  // Whether the proofs are enough to read the open values as thousands. One stray among many of
  // them must not multiply a column by 1,000.
  bool Proves(const MarkVotes& mark) const {
    const int64_t open_per_proof = mark.plain == kComma && election_.comma_separated ? 1 : 10;
    return mark.open.count <= mark.proofs * open_per_proof;
  }

  // Once thousands marks are read, nothing counts them. So while the proofs may be strays, either
  // they are not read, and come back as misfits, or the vote goes on.
  Reading WithThousands(const MarkVotes& mark) {
    if (mark.proofs >= Ballot::kMoreThanStrays) return mark.grouped;
    verdict_.needs_more |= mark.thousands > 0;
    return mark.thousands > 0 ? mark.grouped : mark.plain;
  }

  Reading DecideMark(const MarkVotes& point, const MarkVotes& comma) {
    const std::optional<Locale>& locale = election_.readings->options().locale;
    if (point.proofs != comma.proofs) {
      const MarkVotes& winner = point.proofs > comma.proofs ? point : comma;
      const bool users_mark = locale && (locale->decimal_mark == ',') == (winner.plain == kComma);
      if (users_mark) return winner.grouped;
      if (!Proves(winner)) RefuseMark(winner.open);
      return WithThousands(winner);
    }
    verdict_.has_blanks |= point.proofs == 0;
    if (locale) {
      // A point further on would still overrule it.
      verdict_.needs_more |= point.open.count + comma.open.count > 0;
      return locale->decimal_mark == ',' ? kCommaGrouped : kPointGrouped;
    }
    // Without a proof nothing is read as thousands. The other columns say which mark to expect, and
    // a value with the other one stays open.
    const bool expect_comma = commas_in_file_ > 0 && points_in_file_ == 0;
    const bool both_marks = point.proofs > 0 || (commas_in_file_ > 0 && points_in_file_ > 0);
    if (point.open.count > 0 && (!expect_comma || both_marks)) RefuseMark(point.open);
    if (comma.open.count > 0 && (expect_comma || both_marks)) RefuseMark(comma.open);
    verdict_.needs_more |= both_marks;
    return expect_comma ? kComma : kPoint;
  }

  void RefuseMark(const Votes& open) {
    Refuse("AMBIGUOUS_DECIMAL_MARK", open,
           "may hold a decimal mark or a thousands mark, and the other values do not settle it. "
           "Set the option locale, such as en-US for 1,250.75 or de-DE for 1.250,75.");
  }

  // An integer with an unproved mark is only a bad record: it cannot be misread.
  Reading DecideIntegers(MarkVotes point, MarkVotes comma) {
    if (point.proofs + comma.proofs == 0) {
      point.proofs = points_in_file_;
      comma.proofs = commas_in_file_;
    }
    if ((point.proofs > 0) == (comma.proofs > 0)) return kPoint;
    const MarkVotes& winner = point.proofs > 0 ? point : comma;
    if ((point.proofs > 0 ? comma : point).bad_integers > 0) return kPoint;
    return Proves(winner) && WithThousands(winner) == winner.grouped ? winner.grouped : kPoint;
  }

  const Election& election_;
  const Ballot& ballot_;
  Verdict verdict_;
  int32_t column_ = 0;
  // The proofs in the columns that each mark has won.
  int64_t points_in_file_ = 0;
  int64_t commas_in_file_ = 0;
};

}  // namespace

Verdict Decide(const Election& election, const Ballot& ballot) {
  return Judge(election, ballot).Decide();
}

}  // namespace ingate
