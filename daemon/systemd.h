#pragma once

// What a service owes systemd. Outside of it, each of these does nothing.

#include <chrono>
#include <optional>

#include "os/descriptor.h"

namespace crashfold::daemon::systemd {

/// The listening socket of a socket unit. Throws `Error` if what was passed is anything else.
Descriptor activated_socket();

/// Such as "READY=1".
void notify(const char* state);

/// How long the service may go without "WATCHDOG=1".
std::optional<std::chrono::microseconds> watchdog_period();

}  // namespace crashfold::daemon::systemd
