#pragma once

#include <span>

#include "signature/functions.h"

namespace crashfold {

/// Gives the role of helper to the functions at the top of a compiled stack that evidently fail on
/// their caller's behalf, whether or not a rule names them.
void mark_fail_helpers(const Crash& crash, std::span<Function> functions);

/// Whether a helper's verdict rests on the function itself, and so holds in any other trace.
bool is_proven_helper(const Function& function);

/// The program's innermost function, if it called `abort` by choice and has a caller.
const Function* aborter(std::span<const Function> functions);

}  // namespace crashfold
