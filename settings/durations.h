#pragma once

#include <optional>

#include "proto/time.h"

namespace crashfold {

/// Reads "90s", "1.5h" or a number with any of the units ms, s, m, h, d and w. With none, it is
/// seconds. Every flag and setting that takes a length of time takes this.
std::optional<std::chrono::milliseconds> parse_duration(std::string_view text);

/// Reads an age, such as "7d", or a date. Else it throws an `Error` that names `option`.
Time parse_when(std::string_view option, const std::string& text);

}  // namespace crashfold
