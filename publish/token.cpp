#include "publish/token.h"

#include "settings/token.h"

namespace crashfold::publish {

std::string find_token(const TrackerSettings& settings, const trackers::Address& address) {
  std::vector<const char*> names{"CRASHFOLD_TRACKER_TOKEN"};
  if (address.api == "https://api.github.com") {
    names.insert(names.end(), {"GH_TOKEN", "GITHUB_TOKEN"});
  }
  return read_token(settings.token_file, names);
}

}  // namespace crashfold::publish
