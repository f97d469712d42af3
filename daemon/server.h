#pragma once

#include "settings/settings.h"

namespace crashfold::daemon {

/// Serves `settings.db`, or forwards to a hub, on `settings.socket` or on the socket that systemd
/// passed, and over HTTP if the settings say so, until SIGTERM or SIGINT. Returns once all that it
/// has received is on disk. Throws `Error` if it can't start.
void serve(const Settings& settings);

}  // namespace crashfold::daemon
