#pragma once

#include "capture/unwinding.h"

namespace crashfold::unwind {

/// See `capture::unwind_process`.
Crash unwind_live(const capture::Unwinding& question);

}  // namespace crashfold::unwind
