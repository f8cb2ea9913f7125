// What inference found, for people and for the gate.
#pragma once

#include <string>

#include "ingate/infer/infer.h"

namespace ingate {

/// A contract file, with the remarks as comments. It is safe on a terminal.
std::string ToContract(const Inference& inference);

/// The schema in Spark DDL. Names are as in the file, control characters included.
std::string ToDdl(const Inference& inference);

/// The remarks, one on each line.
std::string Explain(const Inference& inference);

std::string Describe(const FileOutline& outline);

}  // namespace ingate
