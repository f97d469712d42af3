#pragma once

#include <span>

#include "unwind/helper/walker.h"

namespace crashfold::unwind {

/// Gives the innermost few of the user's frames their arguments and locals. Those of an inlined
/// call go to its place in `Frame::inlined`, which has nothing else yet.
void add_values(Process& process, std::span<Step> steps);

}  // namespace crashfold::unwind
