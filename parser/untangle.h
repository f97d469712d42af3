#pragma once

// When ranks print at once with no tags, only their load addresses tell their frames apart.

#include <span>

#include "parser/draft.h"

namespace crashfold {

/// Which of `candidates`, most likely first, `frame` belongs to: the one whose process has its
/// addresses. None if it contradicts them all. Where addresses can't tell and `tangled` says that
/// order can't either, the rivals enter a contest.
Draft* owner_of(const Frame& frame, std::span<Draft* const> candidates, bool tangled);

/// Notes the frame that `draft` got at `depth`, if that depth is contested.
void enter_contest(Draft& draft, size_t depth);

/// Marks the frames that may be another process's, and says so.
void mark_uncertain_frames(Draft& draft);

}  // namespace crashfold
