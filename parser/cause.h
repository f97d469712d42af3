#pragma once

// What the C and C++ runtimes and the common check macros say before they abort. Any handler's
// trace may follow it.

#include <span>
#include <string_view>

#include "proto/crash.h"

namespace crashfold {

/// Finds the nearest such message in the lines above a trace, and fills in what `cause` lacks.
/// Returns how many of the last lines it spans.
size_t read_last_words(std::span<const std::string_view> lines, Cause& cause);

/// The signal that `text` names, as "SIGSEGV", "signal 11" or "Segmentation fault". Or empty.
std::string signal_in(std::string_view text);

}  // namespace crashfold
