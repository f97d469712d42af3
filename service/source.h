#pragma once

#include "proto/group.h"
#include "symbolizer/symbolizer.h"

namespace crashfold {

/// The lines around a group's culprit, or none if its file isn't here. A trace can name any path,
/// and the lines may end in a public report, so a path that didn't come from a binary's debug info
/// is read only if it leads to a file that is named like source code.
SourceExcerpt find_source(const GroupDetail& group, const SymbolPaths& paths);

/// The same for a daemon: only from a file that lies under one of `roots`, with links resolved, and
/// that `reader` could read too.
SourceExcerpt find_source_under(std::span<const std::string> roots, const GroupDetail& group,
                                const User& reader);

}  // namespace crashfold
