#pragma once

#include "proto/crash.h"
#include "proto/signature.h"

namespace crashfold {

/// Completes the signature of a crash with no frames, from its message and the place that it names.
/// Where it names the function, that is the signature which the same failure has with a stack.
void sign_stackless(const Crash& crash, Signature& signature);

}  // namespace crashfold
