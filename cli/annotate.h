#pragma once

#include <string>
#include <vector>

#include "symbolizer/symbolizer.h"

namespace crashfold::cli {

/// Copies the inputs to standard output byte for byte, and adds what is known of each frame at the
/// end of its line. Text waits only behind a trace that hasn't ended. Returns the exit status.
int annotate(const std::vector<std::string>& inputs, const SymbolPaths& paths);

}  // namespace crashfold::cli
