#pragma once

#include <span>

#include "signature/functions.h"

namespace crashfold {

/// Gives the role of helper to the functions right under an abort or a throw whose declarations
/// show that failing is all they do, whatever their names.
void mark_proven_helpers(std::span<Function> functions);

}  // namespace crashfold
