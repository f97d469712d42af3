#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "daemon/job.h"
#include "service/service.h"
#include "settings/settings.h"

namespace crashfold::daemon {

class Forwarder;

/// The thread that owns the database, or on a node fills the queue. All the crashes that arrive
/// during one commit share the next, so a storm costs few syncs and a lone crash doesn't wait.
class Committer {
 public:
  /// With a `forwarder` it opens no database. Throws `Error` if the database can't be used.
  Committer(const Settings& settings, store::Access access, Forwarder* forwarder);

  /// A request, or symbolized crashes. From any thread. What was submitted is finished before the
  /// committer is destroyed.
  void submit(Job job);

  /// Whether it has been at one commit or request for so long that it must be stuck.
  [[nodiscard]] bool is_stuck() const;

  /// Whether the store was unavailable for the latest crashes.
  [[nodiscard]] bool has_refused() const { return has_refused_; }
  void note_recovery() { has_refused_ = false; }

 private:
  void run(const std::stop_token& stop);
  void commit(std::span<Job> jobs, const Submit& crashes);
  Receipt store(const Submit& crashes);
  void refuse(std::span<Job> jobs, const std::exception& error);
  [[nodiscard]] bool may_query(const User& user) const;
  Reply answer_request(const Job& job);
  void finish(Job& job, Reply reply);

  Forwarder* forwarder_;
  std::optional<Service> service_;
  Spool spool_;
  std::optional<gid_t> group_;
  std::vector<std::string> source_roots_;
  std::atomic<Time> busy_since_{Time::max()};
  std::atomic<bool> has_refused_ = false;
  std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::vector<Job> queue_;
  std::jthread thread_;  // Last, so that it ends before what it uses does.
};

}  // namespace crashfold::daemon
