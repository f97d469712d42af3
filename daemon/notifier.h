#pragma once

#include <future>
#include <stop_token>
#include <vector>

#include "settings/settings.h"

namespace crashfold::daemon {

/// Empties the store's outboxes. Each recipient has a thread and connections of its own, and no
/// transaction is open while it is called, so it holds up neither a crash nor another recipient.
class Notifier {
 public:
  /// From here on, new and regressed groups are announced. Throws `Error` for a bad setting.
  explicit Notifier(const Settings& settings);
  Notifier(const Notifier&) = delete;
  /// Gives a call that is under way a few seconds, since one that is cut short must be made again.
  ~Notifier();

 private:
  std::stop_source finish_;
  std::stop_source abandon_;
  std::vector<std::future<void>> couriers_;
};

}  // namespace crashfold::daemon
