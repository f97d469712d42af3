#pragma once

#include <array>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "daemon/indexer.h"
#include "daemon/job.h"
#include "daemon/symbolizer_process.h"

namespace crashfold::daemon {

/// Symbolizes jobs in a few child processes. Jobs queue by user and program, and a queue has one
/// lane at a time, so a crash loop or a huge or damaged module delays only that program's crashes.
class Lanes {
 public:
  /// `next` gets each job, symbolized, on a lane's thread.
  Lanes(SymbolPaths paths, std::function<void(Job)> next);
  /// Finishes what was submitted.
  ~Lanes();

  /// From any thread.
  void submit(Job job);

 private:
  static constexpr size_t kLanes = 4;

  struct Queue {
    uid_t user = 0;
    std::uint64_t program = 0;
    std::vector<Job> jobs;
    bool is_served = false;
  };

  void run(size_t lane);
  [[nodiscard]] SymbolPaths paths_for(const Job& job) const;
  std::list<Queue>::iterator next_queue(size_t lane);
  std::string symbolize(SymbolizerProcess& process, const Job& job, size_t stack,
                        std::uint64_t program);

  SymbolPaths paths_;
  Indexer indexer_;
  std::function<void(Job)> next_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Queue> queues_;  ///< The one that has waited longest is first.
  std::array<bool, kLanes> is_busy_{};
  std::map<std::uint64_t, Time> failed_programs_;  ///< Their files are left alone until then.
  bool stopping_ = false;
  std::vector<std::jthread> threads_;  // Last, so that they end before what they use does.
};

}  // namespace crashfold::daemon
