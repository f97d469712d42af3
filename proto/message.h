#pragma once

#include "proto/crash.h"

namespace crashfold {

/// Fills in the failed expression, the source position and the errno that `cause.message` gives.
void read_message(Cause& cause);

}  // namespace crashfold
