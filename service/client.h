#pragma once

#include <functional>
#include <optional>

#include "proto/json.h"
#include "remote/daemon_client.h"
#include "service/service.h"
#include "service/settings.h"

namespace crashfold {

/// The way to the store that the settings name, be it a database or a daemon.
class Client {
 public:
  /// Throws `Error` if the store can't be used, so that no input is consumed in vain.
  /// A reader of a database first stores the crashes in that database's spool.
  Client(
      const Settings& settings, store::Access access,
      const std::function<void(const std::string&)>& warning = [](const std::string&) {});

  template <typename Request>
  typename Request::Result ask(const Request& request) {
    if (local_) return local_->handle(request);
    return from_json<typename Request::Result>(call_daemon(socket_, to_json(request)));
  }

 private:
  std::string socket_;
  std::optional<Service> local_;
};

}  // namespace crashfold
