#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "capture/process.h"
#include "capture/stderr_tap.h"

namespace crashfold::capture {

/// A command that we stand in for. It shares our process group, so the terminal's signals and job
/// control reach it directly; a signal that is sent to us is passed on, SIGKILL included.
///
/// Start it from the main thread, before any other: it blocks those signals for good.
class Child {
 public:
  /// `variables` are added to our environment. A command that can't be started says why on its
  /// standard error and ends with 126 or 127, as in a shell.
  Child(const std::vector<std::string>& command, const Environment& variables, StderrTap& tap,
        const StderrTap* output_tap = nullptr);

  [[nodiscard]] pid_t pid() const { return pid_; }

  /// Its status as `waitpid` gives it, or nothing if it still runs after `limit`.
  std::optional<int> wait(std::optional<std::chrono::milliseconds> limit);

  /// Sends it and its descendants SIGTERM, and SIGKILL if it hasn't ended after `grace`.
  void terminate(std::chrono::milliseconds grace);

 private:
  void pass_on_signal();

  StderrTap& tap_;
  Descriptor signals_;
  pid_t pid_ = 0;
  bool asked_to_stop_ = false;
};

/// Ends this process as the one with wait status `status` ended, but leaves no core of its own.
[[noreturn]] void end_like(int status);

}  // namespace crashfold::capture
