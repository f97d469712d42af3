#pragma once

#include <span>
#include <string>

#include "signature/functions.h"

namespace crashfold {

/// The kind of fault: "assertion: n > 0", "exception: std::bad_alloc", "abort" and so on. Empty for
/// memory faults and unknown causes.
std::string kind_of(const Crash& crash, std::span<const Function> functions);

}  // namespace crashfold
