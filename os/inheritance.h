#pragma once

// Keeping our descriptors from a child. `closefrom` and its like came only with glibc 2.34.

#include <spawn.h>

namespace crashfold {

/// Above every open descriptor, and those that other threads open in the next moment.
int descriptor_ceiling();

/// Has a spawned child close all but the three standard descriptors.
void close_other_descriptors(posix_spawn_file_actions_t& actions);

}  // namespace crashfold
