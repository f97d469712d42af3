#pragma once

#include "unwind/helper/walker.h"

namespace crashfold::unwind {

/// Reads why a process aborted from its memory, as our handler does from inside: glibc's message,
/// glog's failed check, or the exception that nobody caught.
void read_last_words(Process& process, const Walk& walk, Address thread_pointer, Crash& crash);

}  // namespace crashfold::unwind
