#pragma once

#include <span>
#include <string>

#include "signature/functions.h"

namespace crashfold {

/// How a signature names a culprit in Python or JavaScript: by its folder, file and function, and
/// by the statement, since a script's function does many things and a rebuild moves its lines.
std::string script_text(const Crash& crash, std::span<const Function> path,
                        const Function& culprit);

/// The kind of an exception that is blamed on a Python function.
std::string python_kind(const Crash& crash, const Function& culprit);

/// The function that a comprehension or a lambda is written in, else `function` itself.
const Function& enclosing(std::span<const Function> path, const Function& function);

}  // namespace crashfold
