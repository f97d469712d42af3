#pragma once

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
  Client(const Settings& settings, store::Access access) : socket_(settings.socket) {
    if (settings.use_daemon) {
      require_daemon(socket_);
    } else {
      local_.emplace(settings.db, access);
    }
  }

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
