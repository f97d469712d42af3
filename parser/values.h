#pragma once

#include "parser/draft.h"

namespace crashfold {

// The variables in gdb's `bt full`. Each goes to the last frame of a debugger's trace.

/// From the frame's own line: "refine (level=3, name=0x4006 "coarse") at grid.c:8".
void read_arguments(std::string_view line, Draft& draft);
/// From a line below it: "        total = 12".
void read_local(std::string_view line, Draft& draft);

}  // namespace crashfold
