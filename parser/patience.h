#pragma once

#include <chrono>

#include "parser/draft.h"

namespace crashfold {

/// How long a trace in a live log must have got no new line before it is given out. Half a trace
/// has another key than the whole, so the more it looks like a half, the longer it waits.
/// `is_followed` says that the log has a line after its last.
std::chrono::milliseconds patience_for(const Draft& draft, bool is_followed);

/// Whether nothing says that more of it is to come.
bool looks_whole(const Draft& draft, bool is_followed);

/// Whether the trace that is being written below it may be a part of the same failure.
bool awaits_sequel(const Draft& draft);

/// Whether its last frame is where a thread begins.
bool ends_a_stack(const Draft& draft);

}  // namespace crashfold
