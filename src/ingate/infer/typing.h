// From a census to a schema. The columns' types are settled together, as the gate reads them.
#pragma once

#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "ingate/infer/census.h"
#include "ingate/infer/settings.h"

namespace ingate::infer {

struct TypedColumn {
  std::shared_ptr<arrow::Field> field;
  std::vector<std::string> remarks;
};

struct Typing {
  std::vector<TypedColumn> columns;
  /// To be added to nullValues.
  std::vector<std::string> null_words;
};

/// Takes the census's columns.
Typing ChooseTypes(const Settings& settings, Census* census);

/// What Spark's inference does about broken JSON.
Status ApplyMode(const Census& census, const Settings& settings, Typing* typing);

}  // namespace ingate::infer
