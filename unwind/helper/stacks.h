#pragma once

#include "unwind/helper/walker.h"

namespace crashfold::unwind {

/// A walk's frames, with Python's in their places. Why those are missing goes to `warnings`.
std::vector<Frame> frames_of(Process& process, const Walk& walk, Address thread_pointer,
                             std::vector<std::string>& warnings);

/// "4242 (worker)"
std::string label_of(const Thread& thread);

}  // namespace crashfold::unwind
