#pragma once

#include <string>

#include "proto/crash.h"
#include "signature/rules.h"

namespace crashfold {

/// The TOML of rules for what this symbolized crash proves about its program and `rules` don't know
/// yet: its fail helpers and signal handlers. Empty if there is nothing. With these rules added,
/// traces from printers that hide the proof get the same signature.
std::string learn(const Crash& crash, const Rules& rules);

}  // namespace crashfold
