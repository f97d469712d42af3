#include "daemon/notifier.h"

#include <algorithm>

#include "daemon/log.h"
#include "daemon/recipients.h"
#include "daemon/rest.h"

namespace crashfold::daemon {
namespace {

using namespace std::chrono_literals;
using std::chrono::seconds;

/// Other processes write to the database too, so looking is the only way to know.
constexpr auto kLookEvery = 500ms;
constexpr seconds kAfterStoreError = 5s;
/// What a lease has beyond the call's time limit. After a kill, the next daemon waits it out.
constexpr seconds kLeaseMargin = 5s;
constexpr seconds kLongestDelay = 10min;
constexpr seconds kLongestPause = 1h;
constexpr seconds kGrace = 5s;

seconds delay_after(std::int64_t earlier_failures) {
  return std::min(seconds(1 << std::min<std::int64_t>(earlier_failures, 20)), kLongestDelay);
}

/// Takes one outbox's notices to its recipient.
class Courier {
 public:
  Courier(const Settings& settings, Recipient recipient)
      : recipient_(std::move(recipient)),
        lease_(settings.notify.timeout + kLeaseMargin),
        limit_(settings.notify.limit),
        outbox_(settings.db, recipient_.name),
        service_(settings.db, store::Access::read),
        exporter_(settings) {}

  void run(const std::stop_token& finish, const std::stop_token& abandon) {
    while (!finish.stop_requested()) {
      try {
        if (!step(abandon)) rest(kLookEvery, finish);
      } catch (const std::exception& error) {
        log(Level::error, fmt::format("{} must wait: {}", recipient_.name, error.what()));
        rest(kAfterStoreError, finish);
      }
    }
  }

 private:
  /// Returns whether there was something to send.
  bool step(const std::stop_token& abandon) {
    record_delivery();
    const Time claimed = now();
    std::optional<store::Notice> notice = outbox_.claim(lease_, limit_);
    if (!notice) return false;
    try {
      const Announcement announcement = announcement_of(*notice, service_, exporter_);
      // The rest of the lease must outlast the call.
      if (now() - claimed > kLeaseMargin / 2 && !outbox_.renew(lease_)) return true;
      recipient_.deliver(announcement, abandon);
      log(Level::info, fmt::format("{} took notice {}", recipient_.name, notice->id));
    } catch (const Rejected& error) {
      log(Level::error, fmt::format("{} rejects notice {}, which is dropped: {}", recipient_.name,
                                    notice->id, error.what()));
    } catch (const Overloaded& error) {
      postpone(*notice, error.what(), std::min(error.pause, kLongestPause));
      return true;
    } catch (const std::exception& error) {
      postpone(*notice, error.what(), 0s);
      return true;
    }
    delivered_ = std::move(notice);
    record_delivery();
    return true;
  }

  /// If this fails, as on a full disk, it is tried again before anything else is sent.
  void record_delivery() {
    if (delivered_) outbox_.delivered(*delivered_);
    delivered_.reset();
  }

  void postpone(const store::Notice& notice, std::string_view why, seconds pause) {
    const seconds delay = std::max(delay_after(notice.failures), pause);
    outbox_.failed(notice, delay, pause);
    log(Level::warning, fmt::format("{} didn't take notice {}; next try in {} s: {}",
                                    recipient_.name, notice.id, delay.count(), why));
  }

  Recipient recipient_;
  seconds lease_;
  std::uint32_t limit_;
  store::Outbox outbox_;  // Before the service, since it creates the database.
  Service service_;
  Exporter exporter_;
  std::optional<store::Notice> delivered_;
};

}  // namespace

Notifier::Notifier(const Settings& settings) {
  // All that can fail comes before the first thread.
  std::vector<Recipient> recipients = recipients_of(settings);
  std::vector<std::unique_ptr<Courier>> couriers;
  couriers.reserve(recipients.size());
  for (Recipient& recipient : recipients) {
    couriers.push_back(std::make_unique<Courier>(settings, std::move(recipient)));
  }
  couriers_.reserve(couriers.size());
  for (std::unique_ptr<Courier>& courier : couriers) {
    couriers_.push_back(std::async(std::launch::async, &Courier::run, std::move(courier),
                                   finish_.get_token(), abandon_.get_token()));
  }
}

Notifier::~Notifier() {
  finish_.request_stop();
  const auto deadline = std::chrono::steady_clock::now() + kGrace;
  for (const std::future<void>& courier : couriers_) courier.wait_until(deadline);
  abandon_.request_stop();
}

}  // namespace crashfold::daemon
