#pragma once

#include "proto/crash.h"
#include "proto/signature.h"
#include "signature/rules.h"

namespace crashfold {

/// The kind of fault and the culprit of a crash that has been through the symbolizer. A pure
/// function of the crash's cause, program and call path, and of its project if a rule asks.
Signature sign(const Crash& crash, const Rules& rules);

}  // namespace crashfold
