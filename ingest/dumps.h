#pragma once

#include "input/unpack.h"
#include "symbolizer/symbolizer.h"

namespace crashfold {

/// The crash in a log that is a core or a minidump. Throws `Error` with why it can't be read.
Crash read_dump(Log& log, const SymbolPaths& symbols, bool values,
                const std::function<void()>& progress);

}  // namespace crashfold
