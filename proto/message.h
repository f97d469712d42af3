#pragma once

#include "proto/crash.h"

namespace crashfold {

/// Fills in the failed expression and the source position that `cause.message` gives.
void read_message(Cause& cause);

}  // namespace crashfold
