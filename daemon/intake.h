#pragma once

#include "daemon/committer.h"
#include "daemon/lanes.h"
#include "daemon/metrics.h"

namespace crashfold::daemon {

/// The way from a job to the database, for every source of crashes. What was submitted is finished
/// before it is destroyed.
class Intake {
 public:
  /// A node's crashes go to its `forwarder`, which must outlive this. Null for the database.
  Intake(const Settings& settings, Forwarder* forwarder)
      : forwarder_(forwarder),

        committer_(settings, store::Access::write, forwarder),
        reader_(settings, store::Access::read, forwarder),
        lanes_(settings.symbols, [this](Job job) { pass_on(std::move(job)); }) {}

  /// From any thread.
  void submit(Job job) {
    metrics().queued_crashes += job.work.crashes();
    job.work.batch.needs_symbols() ? lanes_.submit(std::move(job)) : pass_on(std::move(job));
  }

  [[nodiscard]] bool is_stuck() const { return committer_.is_stuck(); }
  /// Throws `store::Unavailable` unless `service` would take crashes now. From a writing task.
  void check_health(Service& service) {
    // An empty batch goes the way of a crash, but needs no room.
    service.handle(Submit{});
    if (committer_.has_refused()) service.try_writing();
    committer_.note_recovery();
  }
  [[nodiscard]] const Forwarder* forwarder() const { return forwarder_; }

 private:
  void pass_on(Job job) {
    (job.only_reads || is_query(job.work.request) ? reader_ : committer_).submit(std::move(job));
  }

  Forwarder* forwarder_;
  Committer committer_;
  Committer reader_;
  Lanes lanes_;
};

}  // namespace crashfold::daemon
