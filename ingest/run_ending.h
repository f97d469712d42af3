#pragma once

#include <mutex>

#include "proto/crash.h"

namespace crashfold {

/// Makes a crash of a command's end where nothing else has: a kill, a signal that no handler saw,
/// or a rank's exit with its last words. Safe from any thread.
class RunEnding {
 public:
  RunEnding();

  void add_output(std::string_view bytes);
  /// Notes a crash. False for one that says too little to be kept before the end is known.
  bool admit(const Crash& crash);

  /// `status` is as `waitpid` gave it for `pid`.
  std::optional<Crash> explain(int status, pid_t pid, const std::vector<std::string>& command);

 private:
  std::mutex mutex_;
  std::string tail_;
  bool has_cause_ = false;
  bool has_crash_ = false;
  std::int64_t oom_kills_;
};

}  // namespace crashfold
