#pragma once

#include "symbolizer/locate.h"

namespace crashfold {

enum class Artifact : std::uint8_t { debuginfo, executable };

/// The file with this build id, from the cache that all debuginfod clients share or else from the
/// first of `paths.debuginfod` that has it. With no server named, it loads and touches nothing.
///
/// The cache's file becomes the last of `opened.sources`, and a failure other than a plain miss
/// goes to `opened.skipped_debug_file`. A miss is remembered for ten minutes, by all processes, and
/// so is a server that didn't answer, by this one.
///
/// `paths.reader` doesn't apply: the cache is ours, and holds only what the servers hand out.
std::optional<ElfFile> fetch(const SymbolPaths& paths, Artifact artifact,
                             const std::string& build_id, OpenedImage& opened);

}  // namespace crashfold
