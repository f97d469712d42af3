#pragma once

#include <span>

#include "signature/functions.h"

namespace crashfold {

/// If the crash is endless recursion, the function that stands for its cycle: the same one wherever
/// in the cycle the stack ran out. `own` are the program's functions, innermost first.
Function* recursion_culprit(const Crash& crash, std::span<Function* const> own);

}  // namespace crashfold
