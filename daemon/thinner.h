#pragma once

#include <thread>

#include "settings/settings.h"

namespace crashfold::daemon {

/// Keeps the database within `max-age` and `max-size` until it is stopped, in short transactions
/// on a connection of its own. It does nothing if neither is set.
[[nodiscard]] std::jthread start_thinning(const Settings& settings);

}  // namespace crashfold::daemon
