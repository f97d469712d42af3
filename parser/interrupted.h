#pragma once

#include "proto/crash.h"

namespace crashfold {

/// Marks the signal trampoline and the frame that the signal interrupted, as far as the text alone
/// shows them. The symbolizer corrects this where it has the binary.
void mark_interrupted(Crash& crash, bool is_from_any_handler);

/// Whether this frame has the look of a trampoline in a trace that is known to have one.
bool may_be_trampoline(const Frame& frame);

/// Marks `frames[depth]` as the trampoline, and the next as interrupted.
void mark_trampoline(std::vector<Frame>& frames, size_t depth);

}  // namespace crashfold
