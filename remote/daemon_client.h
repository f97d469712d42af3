#pragma once

#include <string>
#include <string_view>

namespace crashfold {

/// Sends a request's JSON to the daemon at `socket` and waits for its result's. Throws `Error` with
/// the daemon's refusal, or if there is no answer. The process must ignore SIGPIPE.
std::string call_daemon(const std::string& socket, std::string_view request);

/// Throws `Error` if no daemon listens at `socket`.
void require_daemon(const std::string& socket);

}  // namespace crashfold
