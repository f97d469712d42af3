#pragma once

#include <string>

#include "proto/explanation.h"
#include "report/terminal.h"

namespace crashfold::report {

/// A signature, and each function of its stack with the rule that kept or dropped it.
std::string explanation_text(const Explanation& explanation, const Style& style);

}  // namespace crashfold::report
