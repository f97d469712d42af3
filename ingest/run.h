#pragma once

#include <chrono>
#include <functional>

#include "ingest/caught.h"

namespace crashfold {

struct RunOptions {
  std::vector<std::string> command;
  std::optional<std::chrono::milliseconds> timeout;
  bool threads = false;  ///< Add a crashing process's other threads.
  bool values = false;   ///< Add its variables.
  bool is_gate = false;  ///< A new group fails it.
};

/// Called from any thread. They must not throw.
struct RunSinks {
  std::function<void(const Caught&)> caught;
  std::function<void(const std::string&)> warning;
};

/// Runs a command with the handler preloaded, and keeps the crashes that it and its children report
/// or print. Returns its status as `waitpid` gives it, or nothing if it ran out of time, in which
/// case its processes were captured and killed. Throws `Error` only before the command starts.
///
/// It is the last thing that a program does: see `capture::Child`.
std::optional<int> run_and_catch(const RunOptions& options, const Settings& settings,
                                 const RunSinks& sinks);

/// Whether this process should print the stack of `group` in full. Of a job's ranks, one does.
bool is_first_of_job(const Settings& settings, std::string_view group);

}  // namespace crashfold
