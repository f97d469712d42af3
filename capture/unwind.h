#pragma once

#include <sys/types.h>

#include "capture/unwinding.h"
#include "os/passing.h"
#include "proto/crash.h"

namespace crashfold::capture {

/// Every thread of a live process, which is stopped meanwhile and then runs on. The result is a
/// "hang" of its main thread; or, if a thread sits in the handler of a fault, that fault. The
/// other threads are its `other_stacks`. Throws `Error` with the reason and the way out.
///
/// The work is a helper program's, since libunwind must not be linked into a C++ program lightly.
/// With `values`, which says where debug info is, it also reads the variables.
Crash unwind_process(pid_t pid, const std::optional<SymbolPaths>& values = std::nullopt);

/// The same for the core or minidump in an open file. No file can harm the caller.
Crash unwind_dump(int file, const Unwinding& question);

/// Adds the variables of `live`, a capture of the process that reported `crash`.
void add_values(Crash& crash, const Crash& live);

/// The files of a captured process's modules as it sees them, so that they are found even if it
/// runs in a container, or its program has been rebuilt since it started.
SharedFiles open_binaries(pid_t pid, const Crash& crash);

/// Adds the other threads of `live`, a capture of the process that reported `crash`.
void add_other_threads(Crash& crash, Crash live);

/// The stack that `frames` holds, labelled as the others are.
Stack first_stack(const Crash& crash);

}  // namespace crashfold::capture
