#pragma once

#include <string>

#include "os/file.h"

namespace crashfold {

/// The name and version of what a module's file came with, as far as the files around it say:
/// "numpy 2.1.0", "petsc 3.21.5", "libz.so.1.2.13". Empty if they don't.
std::string package_of(const Path& module);

}  // namespace crashfold
