#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "daemon/symbolizer_process.h"

namespace crashfold::daemon {

/// Puts the modules that crashes were symbolized from into the cache, one at a time, in a child
/// process of the lowest priority. No crash waits for it, and stopping abandons its work.
class Indexer {
 public:
  Indexer();

  /// From any thread. `paths` and `files` are those that `symbolized` was made with.
  void notice(const Crash& symbolized, const SymbolPaths& paths, const SharedFiles& files);

 private:
  struct Task {
    SymbolPaths paths;
    MetModule module;
    SharedFiles files;
  };

  void run(const std::stop_token& stop);
  static void index(const Task& task, const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Task> tasks_;
  /// When each user's build is worth another look: it may be evicted, or get a debug file.
  std::map<std::pair<uid_t, std::string>, Time> noticed_;
  std::jthread thread_;  // Last, so that it ends before what it uses does.
};

}  // namespace crashfold::daemon
