#pragma once

#include <functional>
#include <optional>

#include "proto/json.h"
#include "remote/hub.h"
#include "service/service.h"
#include "settings/settings.h"

namespace crashfold {

/// The way to the store that the settings name, be it a database, a daemon's socket or a hub.
class Client {
 public:
  /// Throws `Error` if a database or a socket can't be used, so that no input is consumed in vain.
  Client(
      const Settings& settings, store::Access access,
      const std::function<void(const std::string&)>& warning = [](const std::string&) {});

  template <typename Request>
  typename Request::Result ask(const Request& request) {
    if (local_) return local_->handle(request);
    return from_json<typename Request::Result>(call(to_json(request)));
  }

  /// The receipt is empty if the crashes are safe but their fate isn't told: by a node, or by a hub
  /// to a token that may only submit.
  Receipt ask(const Submit& request);

 private:
  std::string call(const std::string& request);

  std::string socket_;
  std::vector<Hub> hubs_;  ///< The one that answered last is first.
  std::optional<Service> local_;
};

}  // namespace crashfold
