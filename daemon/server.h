#pragma once

#include "daemon/worker.h"
#include "service/settings.h"

namespace crashfold::daemon {

/// Serves `settings.db` on `settings.socket` until SIGTERM or SIGINT, and returns once all that it
/// has received is stored. Throws `Error` if it can't start. `log` is called from two threads.
void serve(const Settings& settings, const Log& log);

}  // namespace crashfold::daemon
