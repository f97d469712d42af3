#include "service/client.h"

#include <algorithm>

#include "input/bundle.h"
#include "remote/daemon_client.h"
#include "service/hubs.h"
#include "store/engine/url.h"

namespace crashfold {
namespace {

/// Calls the hubs in turn until one answers. A call that `may_repeat` also goes on to the next if
/// the last may have acted on it.
auto call_first(std::vector<Hub>& hubs, bool may_repeat, const auto& call) {
  std::string failures;
  for (auto hub = hubs.begin();; ++hub) {
    try {
      auto result = call(*hub);
      std::rotate(hubs.begin(), hub, hubs.end());
      return result;
    } catch (const Hub::Failure& failure) {
      failures += failure.what();
      const bool is_final = failure.status >= 400 && failure.status < 500;
      if (hub + 1 == hubs.end() || is_final || (failure.was_sent && !may_repeat)) {
        throw Error(failures);
      }
      failures += "\n  ";
    }
  }
}

}  // namespace

Client::Client(const Settings& settings, store::Access access,
               const std::function<void(const std::string&)>& warning)
    : socket_(settings.socket) {
  if (settings.use_hub) {
    hubs_ = hubs_at(settings.hub.urls, settings.hub, warning);
    return;
  }
  if (settings.use_daemon) {
    require_daemon(socket_);
    return;
  }
  local_.emplace(settings.db, access, settings.rules, settings.in_app);
  local_->check_rules(warning);
  std::error_code unreachable;
  if (access == store::Access::read && !settings.own_db && !store::is_postgres_url(settings.db) &&
      !exists(Path(settings.db), unreachable)) {
    warning(settings.db + ": there is no such database yet");
  }
}

Receipt Client::ask(const Submit& request) {
  if (local_) return local_->handle(request);
  if (hubs_.empty()) return from_json<Receipt>(call(to_json(request)));
  const std::string bundle = pack_bundle(request);
  return call_first(hubs_, true, [&](const Hub& hub) { return hub.submit(bundle, true); });
}

std::string Client::call(const std::string& request) {
  if (hubs_.empty()) return call_daemon(socket_, request);
  return call_first(hubs_, is_query(request), [&](const Hub& hub) { return hub.ask(request); });
}

}  // namespace crashfold
