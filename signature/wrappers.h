#pragma once

#include <span>

#include "signature/functions.h"

namespace crashfold {

/// Gives the role of helper to a script's innermost functions that only act for their caller: those
/// that call what they are given, raise what they are told to, or hand their arguments on.
void mark_wrappers(const Crash& crash, std::span<Function> path);

/// Whether `mark_wrappers` found that it hands its arguments on, so that it may be at fault as
/// well.
bool hands_on(const Function& function);

}  // namespace crashfold
