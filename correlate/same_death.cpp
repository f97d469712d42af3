#include "correlate/same_death.h"

#include <chrono>

namespace crashfold {
namespace {

std::string_view short_name(std::string_view host) { return host.substr(0, host.find('.')); }

}  // namespace

bool is_same_death(const Account& caught, const Account& printed) {
  const Event& a = caught.event;
  const Event& b = printed.event;
  const bool ends_alike =
      printed.signal.empty()
          ? caught.signal.empty() || (printed.is_native && (caught.signal == "SIGABRT" || b.pid))
          : printed.signal == caught.signal;
  const bool name_hosts = !a.host.empty() && !b.host.empty();
  const bool name_jobs = !a.job.empty() && !b.job.empty();
  if (!ends_alike || (name_hosts && short_name(a.host) != short_name(b.host)) ||
      (name_jobs && a.job != b.job))
    return false;
  // Every run has a rank of this number, and any host may have this pid.
  const bool is_same_moment =
      std::chrono::abs(a.time.value_or(Time()) - b.time.value_or(Time())) < std::chrono::minutes(1);
  if (a.pid && b.pid) return a.pid == b.pid && (name_hosts || name_jobs || is_same_moment);
  return (name_jobs || (name_hosts && is_same_moment)) && a.rank && a.rank == b.rank;
}

}  // namespace crashfold
