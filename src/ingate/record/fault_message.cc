#include "ingate/record/fault_message.h"

#include <array>
#include <initializer_list>
#include <string_view>

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <fmt/core.h>

#include "ingate/base/text.h"
#include "ingate/schema/schema.h"

namespace ingate {
namespace {

constexpr std::array<std::string_view, 5> kKinds = {"a string", "a number", "a boolean", "an array",
                                                    "an object"};

void Add(std::string* out, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) *out += part;
}

std::string HowWritten(const arrow::DataType& type, const Spelling& spelling) {
  if (spelling.pattern) return " written " + Printable(spelling.description);
  if (type.id() == arrow::Type::DATE32) return " written yyyy-MM-dd";
  if (type.id() == arrow::Type::TIMESTAMP) return " written yyyy-MM-dd HH:mm:ss";
  if (type.id() == arrow::Type::BOOL) return " (true or false)";
  const bool has_fraction = arrow::is_floating(type.id()) || arrow::is_decimal(type.id());
  return has_fraction && spelling.number.decimal_mark == ',' ? " with a decimal comma" : "";
}

}  // namespace

FaultMessages::FaultMessages(const arrow::Schema& schema, std::span<const Spelling> spellings,
                             const std::string& encoding)
    : encoding_(encoding.empty() ? "UTF-8" : Printable(encoding)) {
  for (int column = 0; column < schema.num_fields(); ++column) {
    const arrow::Field& field = *schema.field(column);
    // A nested type's name alone, since its parts have faults of their own.
    std::string type = ToDdl(*field.type());
    type.resize(std::min(type.find('<'), type.size()));
    columns_.push_back({Printable(field.name()), type,
                        fmt::format("{} {}{}", type == "INT" || type == "ARRAY" ? "an" : "a", type,
                                    HowWritten(*field.type(), spellings[column]))});
  }
}

void FaultMessages::Append(const ParsedBlock& block, std::span<const Fault> faults,
                           std::string* out) const {
  for (const Fault& fault : faults) {
    if (&fault != faults.data()) *out += "; ";
    Append(block, fault, out);
  }
}

void FaultMessages::Append(const ParsedBlock& block, const Fault& fault, std::string* out) const {
  static const ColumnWords kUnknown{.name = "a field"};
  const ColumnWords& column = fault.column == Fault::kNoColumn ? kUnknown : columns_[fault.column];
  const std::string name = fault.path_size > 0 ? Printable(block.PathOf(fault)) : column.name;
  const auto value = [&] { return Quoted(block.ValueOf(fault)); };
  switch (fault.cause) {
    case Cause::kTooLarge:
      Add(out, {"the record has ", WithCommas(fault.found), " bytes, over maxRecordBytes of ",
                WithCommas(fault.expected)});
      break;
    case Cause::kEncoding:
      Add(out, {fault.value_size == 0 ? "the record" : name + ' ' + value(), " is not valid ",
                encoding_});
      break;
    case Cause::kUnclosedQuote:
      Add(out, {name, " opens a quote that does not close before a separator or ", "line end"});
      break;
    case Cause::kTextAfterQuote:
      Add(out, {name, " has text after its closing quote"});
      break;
    case Cause::kSyntax:
      Add(out, {"not a JSON record: ", block.ValueOf(fault)});
      break;
    case Cause::kNoKnownKey:
      Add(out, {"the object has none of the contract's keys"});
      break;
    case Cause::kJsonKind:
      Add(out, {name, " ", value(), " is ", kKinds.at(fault.found), ", not ", column.expected});
      break;
    case Cause::kExplicitNull:
      Add(out, {name, " is required but is null"});
      break;
    case Cause::kAbsent:
      Add(out, {name, " is required but its key is absent"});
      break;
    case Cause::kTwoValues:
      Add(out, {name, " comes twice, the second time with the other value ", value()});
      break;
    case Cause::kFieldCount:
      Add(out,
          {"found ", Counted(fault.found, "field"), ", expected ", WithCommas(fault.expected)});
      break;
    case Cause::kLikeHeader:
      Add(out, {"the record holds the names of the header, spelled another way"});
      break;
    case Cause::kTotalRow:
      Add(out, {"the last row is a total: ", name, " says so, and it holds the sum of a column"});
      break;
    case Cause::kSpelling:
      Add(out, {name, " ", value(), " is not ", column.expected});
      break;
    case Cause::kRange:
      Add(out, {name, " ", value(), " is out of the range of ", column.type});
      break;
    case Cause::kScale:
      Add(out, {name, " ", value(), " has more decimals than ", column.type, " keeps"});
      break;
    case Cause::kNull:
      Add(out, {name, " is required but has no value"});
      break;
  }
}

}  // namespace ingate
