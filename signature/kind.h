#pragma once

#include <span>
#include <string>

#include "signature/functions.h"

namespace crashfold {

/// The kind of fault: "assertion: n > 0", "exception: std::bad_alloc", "abort" and so on. Empty for
/// memory faults and unknown causes. `plumbing` is what stands above the program's own code.
std::string kind_of(const Crash& crash, std::span<const Function> plumbing);

}  // namespace crashfold
