#pragma once

#include "remote/trackers/address.h"
#include "settings/settings.h"

namespace crashfold::publish {

/// The token from the file that is named, else from `CRASHFOLD_TRACKER_TOKEN`, else, for github.com
/// alone, from `GH_TOKEN` or `GITHUB_TOKEN`. Empty if there is none. Throws `Error`, without
/// quoting it, for what can't be a token.
std::string find_token(const TrackerSettings& settings, const trackers::Address& address);

}  // namespace crashfold::publish
