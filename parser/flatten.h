#pragma once

#include <string_view>
#include <vector>

#include "parser/markers.h"

namespace crashfold {

/// Recovers the lines of text that lost its line breaks, at the places where the formats of
/// `markers` begin or end a line, and at the quote marks of flattened mail. One part if it has
/// none.
std::vector<std::string_view> unflatten(std::string_view text, const MarkerHits& markers);

}  // namespace crashfold
