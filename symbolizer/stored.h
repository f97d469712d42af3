#pragma once

// The stores that a symbolizer searches: the user's, the machine's and a daemon's cache.

#include "symbolizer/symbol_store.h"

namespace crashfold {

/// The cache that holds what was sent by the user whom `paths` reads for.
std::optional<SymbolStore> cache_of(const SymbolPaths& paths);

/// Joins `opened`, which is this build or empty, with each index of the build, and adds the places
/// where one may be to its sources.
void join_indexes(const SymbolPaths& paths, const std::string& build_id, OpenedImage& opened);

/// The same for the build that `opened` is, if it has an id.
void join_indexes(const SymbolPaths& paths, OpenedImage& opened);

/// Whether a store has all of this build's lines, so that no server need be asked.
bool has_stored_lines(const SymbolPaths& paths, const std::string& build_id);

/// The stored builds with the file name of `module`, in order.
std::vector<std::string> stored_ids(const SymbolPaths& paths, std::string_view module);

/// Indexes a module into the cache, and trims that, unless a store has all that its files offer or
/// they are gone. Throws `Error`.
void cache_module(const SymbolPaths& paths, const std::string& name, const std::string& build_id,
                  const SharedFiles& files);

/// Removes indexes from the cache until it is within its limit: those of the user who has most,
/// least recently used first.
void trim_cache(const SymbolPaths& paths);

}  // namespace crashfold
