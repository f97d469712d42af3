#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "daemon/conversation.h"
#include "service/batcher.h"
#include "service/service.h"
#include "service/settings.h"

namespace crashfold::daemon {

using Log = std::function<void(std::string_view)>;

/// The thread that symbolizes and owns the database. All the crashes that arrive during one commit
/// share the next, so a storm costs few syncs and a lone crash doesn't wait.
class Worker {
 public:
  /// Called on the worker's thread, after the commit, in the order of submission.
  using Callback = std::function<void(Reply)>;

  /// Throws `Error` if the database can't be used.
  Worker(const Settings& settings, Log log);

  /// From any thread. What was submitted is finished before the worker is destroyed.
  void submit(Work work, Callback callback);

 private:
  struct Job {
    Work work;
    Callback callback;
  };

  void run(const std::stop_token& stop);
  Reply answer_request(const std::string& request);
  void commit(std::vector<Job>& jobs);

  Log log_;
  Service service_;
  Batcher batcher_;

  std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::vector<Job> queue_;
  std::jthread thread_;  // Last, so that it ends before what it uses does.
};

}  // namespace crashfold::daemon
