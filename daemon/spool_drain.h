#pragma once

#include <thread>

#include "daemon/intake.h"
#include "spool/drain.h"

namespace crashfold::daemon {

/// Stores what waits in a spool, for as long as it lives: the crashes of times when the daemon was
/// absent, stalled or full. A file stays until its crash is committed.
class SpoolDrain {
 public:
  SpoolDrain(const Path& folder, Intake& intake);

 private:
  void run(const std::stop_token& stop);
  /// Takes some off the front of `entries`. Returns whether the store was available.
  bool store_some(std::span<SpoolEntry>& entries);

  Drain drain_;
  Intake& intake_;
  std::jthread thread_;
};

}  // namespace crashfold::daemon
