#pragma once

#include <span>
#include <string>
#include <vector>

#include "signature/functions.h"

namespace crashfold {

/// How a signature names its culprit, which is one of `functions` or null. Where the name alone
/// would gather different bugs it adds a caller or the program, and says so in `notes`.
std::string culprit_text(const Crash& crash, std::span<const Function> functions,
                         const Function* culprit, std::vector<std::string>& notes);

}  // namespace crashfold
