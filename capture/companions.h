#pragma once

// The files that come with this program, in a build tree or wherever it is installed. Each call
// throws `Error` if its file is missing.

#include "os/file.h"

namespace crashfold::capture {

Path handler_library();
Path unwinder_program();

}  // namespace crashfold::capture
