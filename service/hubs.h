#pragma once

#include <functional>

#include "remote/hub.h"
#include "settings/settings.h"

namespace crashfold {

constexpr const char* kHubTokenVariable = "CRASHFOLD_SERVER_TOKEN";

/// The hubs at `urls`, with the token and certificates of `settings`. It warns of each to which the
/// token would travel in the clear, and throws `Error` for a file that can't be used.
std::vector<Hub> hubs_at(const std::vector<std::string>& urls, const HubSettings& settings,
                         const std::function<void(const std::string&)>& warning);

/// The state of the node at `socket`. Nothing if no daemon is there, or one that doesn't forward.
std::optional<Forwarding> forwarding_at(const std::string& socket);

}  // namespace crashfold
