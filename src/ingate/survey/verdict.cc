#include "ingate/survey/verdict.h"

#include <string_view>
#include <utility>

#include <arrow/type.h>
#include <fmt/core.h>

#include "ingate/base/text.h"

namespace ingate {
namespace {

// The votes of the values that fit all of `all` and none of `none`.
Votes Tally(const Ballot::ColumnVotes& column_votes, ReadingSet all, ReadingSet none = 0) {
  Votes total;
  for (const auto& [fitting, votes] : column_votes) {
    if ((fitting & all) != all || (fitting & none) != 0) continue;
    if (total.count == 0 || votes.line < total.line)
      total = {total.count, votes.line, votes.example};
    total.count += votes.count;
  }
  return total;
}

struct MarkVotes {
  explicit MarkVotes(const Ballot::ColumnVotes& votes)
      : point(Tally(votes, SetOf(kPointGrouped), SetOf(kCommaGrouped))),
        comma(Tally(votes, SetOf(kCommaGrouped), SetOf(kPointGrouped))),
        open_point(Tally(votes, SetOf(kPoint) | SetOf(kCommaGrouped), SetOf(kComma))),
        open_comma(Tally(votes, SetOf(kComma) | SetOf(kPointGrouped), SetOf(kPoint))) {}

  Votes point;       // 4.5 and 1,234.5
  Votes comma;       // 4,5 and 1.234,5
  Votes open_point;  // 1.250
  Votes open_comma;  // 1,250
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
      const MarkVotes votes(ballot_.Of(column_));
      points_in_file_ |= votes.point.count > votes.comma.count;
      commas_in_file_ |= votes.comma.count > votes.point.count;
    }
    for (column_ = 0; column_ < columns; ++column_) {
      const Question question = election_.questions[column_];
      if (question == Question::kNone) continue;
      const Ballot::ColumnVotes& votes = ballot_.Of(column_);
      verdict_.readings[column_] = question == Question::kDate ? DecideDates(votes)
                                   : question == Question::kInteger
                                       ? DecideIntegers(MarkVotes(votes))
                                       : DecideMark(MarkVotes(votes));
    }
    return std::move(verdict_);
  }

 private:
  void Refuse(std::string_view condition, const Votes& votes, std::string_view problem) {
    verdict_.needs_more = true;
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
    const Votes proof = Tally(votes, SetOf(best), SetOf(*winner.twin));
    const Votes against = Tally(votes, SetOf(*winner.twin), SetOf(best));
    const Votes open = Tally(votes, SetOf(best) | kTwoDates);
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

  // Whether the proofs are enough to read each `open` value as thousands. One stray among many of
  // them must not multiply a column by 1,000.
  static bool Proves(const Votes& proof, const Votes& open, int64_t open_per_proof = 10) {
    return open.count <= proof.count * open_per_proof;
  }

  Reading DecideMark(const MarkVotes& votes) {
    const std::optional<Locale>& locale = election_.readings->options().locale;
    if (votes.point.count > votes.comma.count) {
      if (!locale && !Proves(votes.point, votes.open_comma)) RefuseMark(votes.open_comma);
      return kPointGrouped;
    }
    if (votes.comma.count > votes.point.count) {
      if (!locale && !Proves(votes.comma, votes.open_point, election_.comma_separated ? 1 : 10)) {
        RefuseMark(votes.open_point);
      }
      return kCommaGrouped;
    }
    verdict_.has_blanks |= votes.point.count == 0;
    if (locale) {
      // A point further on would still overrule it.
      verdict_.needs_more |= votes.open_point.count + votes.open_comma.count > 0;
      return locale->decimal_mark == ',' ? kCommaGrouped : kPointGrouped;
    }
    // Without a proof nothing is read as thousands. The other columns say which mark to expect, and
    // a value with the other one stays open.
    const bool expect_comma = commas_in_file_ && !points_in_file_;
    const bool both_marks = votes.point.count > 0 || (commas_in_file_ && points_in_file_);
    if (votes.open_comma.count > 0 && (!expect_comma || both_marks)) RefuseMark(votes.open_comma);
    if (votes.open_point.count > 0 && (expect_comma || both_marks)) RefuseMark(votes.open_point);
    verdict_.needs_more |= both_marks;
    return expect_comma ? kComma : kPoint;
  }

  void RefuseMark(const Votes& open) {
    Refuse("AMBIGUOUS_DECIMAL_MARK", open,
           "may hold a decimal mark or a thousands mark, and the other values do not settle it. "
           "Set the option locale, such as en-US for 1,250.75 or de-DE for 1.250,75.");
  }

  // An integer with an unproved mark is only a bad record: it cannot be misread.
  Reading DecideIntegers(const MarkVotes& votes) const {
    if (votes.point.count > votes.comma.count && Proves(votes.point, votes.open_comma)) {
      return kPointGrouped;
    }
    if (votes.comma.count > votes.point.count && Proves(votes.comma, votes.open_point)) {
      return kCommaGrouped;
    }
    if (points_in_file_ == commas_in_file_) return kPoint;
    return points_in_file_ ? kPointGrouped : kCommaGrouped;
  }

  const Election& election_;
  const Ballot& ballot_;
  Verdict verdict_;
  int32_t column_ = 0;
  bool points_in_file_ = false;
  bool commas_in_file_ = false;
};

}  // namespace

Verdict Decide(const Election& election, const Ballot& ballot) {
  return Judge(election, ballot).Decide();
}

}  // namespace ingate
