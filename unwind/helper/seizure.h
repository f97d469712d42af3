#pragma once

#include <sys/types.h>

#include <vector>

namespace crashfold::unwind {

/// Holds every thread of a process still, and lets it go on as it was: a signal that arrived
/// meanwhile is delivered, and a stopped process stays stopped. The kernel does the same if we die.
class Seizure {
 public:
  struct Thread {
    pid_t id = 0;
    bool stopped = false;  ///< False for one in uninterruptible sleep, which we don't wait for.
    int status = 0;        ///< From `waitpid`.
  };

  /// Throws `Error` with the reason that ptrace is refused.
  explicit Seizure(pid_t pid);
  Seizure(const Seizure&) = delete;
  Seizure& operator=(const Seizure&) = delete;
  ~Seizure();

  /// Never empty. The main thread is first, if it lives.
  [[nodiscard]] const std::vector<Thread>& threads() const { return threads_; }

 private:
  void await_stops();

  std::vector<Thread> threads_;
};

}  // namespace crashfold::unwind
