#pragma once

#include <vector>

#include "os/file.h"
#include "symbolizer/symbolizer.h"

namespace crashfold {

// A core holds no unwind tables, and neither does a debug file. A store keeps them beside a build's
// index, as a copy of the binary in which all else is a hole.

Path unwind_tables_in(const Path& store, std::string_view build_id);
/// Where the stores may have this build's.
std::vector<Path> stored_unwind_tables(const SymbolPaths& paths, std::string_view build_id);

/// Does nothing for a file that has none. Throws `Error`.
void store_unwind_tables(const Path& store, std::string_view build_id, const Path& binary);

}  // namespace crashfold
