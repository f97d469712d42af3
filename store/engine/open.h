#pragma once

#include "os/file.h"
#include "store/engine/connection.h"

namespace crashfold::store {

/// Without it, the schema may be any that crashfold has had.
enum class Migrate : std::uint8_t { no, yes };

/// Opens a database and brings its schema up to date. Any number of processes may do so at once.
///
/// `path` may be a PostgreSQL URL, whose database must exist.
/// For a writer, a missing file is created, private to the user; a reader gets an empty database
/// in memory. A file that isn't ours, or is from a newer release, throws `Error` and is untouched.
Connection open_database(const Path& path, Access access, Migrate migrates = Migrate::yes);

/// Whether other hosts may share the file or folder at `path`.
bool is_on_network(const Path& path);

}  // namespace crashfold::store
