#include "service/client.h"

#include "service/spooled.h"

namespace crashfold {

Client::Client(const Settings& settings, store::Access access,
               const std::function<void(const std::string&)>& warning)
    : socket_(settings.socket) {
  if (settings.use_daemon) {
    require_daemon(socket_);
    return;
  }
  if (access == store::Access::read && settings.own_db && !settings.spool.empty()) {
    drain_spool(Spool(settings.spool), settings, warning);
  }
  local_.emplace(settings.db, access);
}

}  // namespace crashfold
