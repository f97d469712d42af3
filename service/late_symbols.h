#pragma once

#include <string>
#include <vector>

#include "proto/late_symbols.h"
#include "service/client.h"

namespace crashfold {

/// Symbolizes again the stored stacks that lack lines in these builds, or in modules of these file
/// names, and moves them to their right groups. No frame loses what it had. An interruption leaves
/// each stack as it was or as it should be, and running it again finishes the job.
Moves apply_late_symbols(Client& client, const SymbolPaths& paths,
                         std::vector<std::string> build_ids, std::vector<std::string> modules);

}  // namespace crashfold
