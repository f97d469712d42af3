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
  const std::string spool = settings.own_db ? settings.spool : spool_beside_database(settings);
  if (access == store::Access::read && !spool.empty()) drain_spool(Spool(spool), settings, warning);
  local_.emplace(settings.db, access, settings.rules);
  if (const std::string notice = local_->rules_notice(); !notice.empty()) warning(notice);
}

}  // namespace crashfold
