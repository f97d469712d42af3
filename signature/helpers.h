#pragma once

#include <span>
#include <string_view>

#include "signature/functions.h"

namespace crashfold {

/// The names of the rules that `mark_proven_helpers` applies.
constexpr std::string_view kNeverReturns = "fail helper: never returns";
constexpr std::string_view kTakesComplaint = "fail helper: takes a complaint";

/// Gives the role of helper to the functions right under an abort or a throw whose declarations
/// show that failing is all they do, whatever their names.
void mark_proven_helpers(std::span<Function> functions);

}  // namespace crashfold
