#pragma once

#include <span>

#include "signature/functions.h"

namespace crashfold {

/// Settles which functions of a call path are the user's and which are a library's. Rules know the
/// libraries by where they are installed, but an application may be installed there too.
void find_application(const Crash& crash, const Rules& rules, std::span<Function> path);

}  // namespace crashfold
