#pragma once

#include "capture/unwinding.h"
#include "os/descriptor.h"

namespace crashfold::unwind {

/// The crash in a core or a minidump, as our handler would have reported it, with all its threads.
Crash unwind_dump(const Descriptor& file, const capture::Unwinding& question);

}  // namespace crashfold::unwind
