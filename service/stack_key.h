#pragma once

#include "proto/crash.h"

namespace crashfold {

/// Equal for crashes that symbolize and sign alike, wherever their modules were loaded. It takes
/// about a microsecond, and is never stored.
Key raw_key(const Crash& received, KeyBuilder& scratch);

/// A stack's identity in the store. It covers the names and lines, so that what one sender's binary
/// says never stands in for another's.
Key stack_key(const Crash& symbolized);

}  // namespace crashfold
