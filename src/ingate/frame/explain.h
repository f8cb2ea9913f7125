#pragma once

#include <string>
#include <string_view>

#include "ingate/frame/plan.h"
#include "ingate/frame/step.h"

namespace ingate::frame {

/// See DataFrame::Explain.
Result<std::string> Explain(const Plan& plan, std::string_view mode, const Action& action);

}  // namespace ingate::frame
