#pragma once

#include <vector>

#include "signature/functions.h"

namespace crashfold {

/// Whether the user's code is to be sought beyond the native frames: the crash is an error or a
/// fault that they met on behalf of a script, or it has no native frames of the program's at all.
bool belongs_to_script(const Crash& crash, std::span<const Function> functions);

/// Goes on from the crashing stack's `functions` through the script that called it, and through the
/// exceptions that it was wrapped in, so that they read as one path out to the program's start.
void extend_call_path(const Crash& crash, const Rules& rules, std::vector<Function>& functions);

}  // namespace crashfold
