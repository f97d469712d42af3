#include "service/hubs.h"

#include <unistd.h>

#include "proto/json.h"
#include "proto/messages.h"
#include "remote/daemon_client.h"
#include "remote/http.h"
#include "settings/token.h"

namespace crashfold {

std::vector<Hub> hubs_at(const std::vector<std::string>& urls, const HubSettings& settings,
                         const std::function<void(const std::string&)>& warning) {
  const std::string token = read_token(settings.token_file, {kHubTokenVariable});
  if (!settings.ca_file.empty() && access(settings.ca_file.c_str(), R_OK) != 0) {
    fail_errno("--server-ca-file: {}", settings.ca_file);
  }
  std::vector<Hub> hubs;
  for (const std::string& url : urls) {
    if (http::is_exposed(url) && !token.empty()) {
      warning(fmt::format("{} isn't https, so the token travels in the clear", url));
    }
    hubs.push_back({url, token, settings.ca_file});
  }
  return hubs;
}

std::optional<Forwarding> forwarding_at(const std::string& socket) {
  try {
    const Greeting request{.request = std::string(kShowForwarding)};
    return from_json<Forwarding>(call_daemon(socket, to_json(request)));
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace crashfold
