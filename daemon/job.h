#pragma once

#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "ingest/batch.h"
#include "os/user.h"
#include "spool/spool.h"

namespace crashfold {
class Service;
struct Caller;
}  // namespace crashfold

namespace crashfold::daemon {

/// What a client has asked for: one request, or crashes to store.
struct Work {
  std::string request;
  Batch batch;
  std::vector<SpoolEntry> spooled;  ///< Their copies, which may go after the commit.
  size_t bytes = 0;                 ///< About how much memory it takes.
  size_t taken = 0;                 ///< Crashes that have left the batch for a commit.

  [[nodiscard]] size_t crashes() const { return batch.size() + taken; }
  [[nodiscard]] bool empty() const { return request.empty() && crashes() == 0; }
};

/// What became of it.
struct Reply {
  std::string lines;  ///< One a crash, or the request's result.
  bool refused = false;
  bool is_final = false;       ///< The work itself is at fault, so sending it again won't help.
  std::exception_ptr failure;  ///< Why the store refused it.
};

struct Job {
  using Task = std::function<std::string(Service&, const Caller&, const Work&)>;

  User sender;
  Work work;
  std::function<void(Reply)> done;  ///< Called once, on the committer's thread.
  /// If set, it gives the reply's lines, on that thread. The work's crashes are symbolized for it,
  /// and aren't stored.
  Task task;
  bool only_reads = false;  ///< So its task needn't wait for a commit, nor a commit for it.
  /// The sender learns nothing of the store, and no file is opened for their crashes.
  bool only_submits = false;

  [[nodiscard]] bool stores_crashes() const { return work.request.empty() && !task; }
};

/// The reply that refuses all of `work`.
Reply refusal_of(const Work& work, const std::string& why);

/// A line that refuses a crash or a request.
std::string refusal_line(std::string why);

}  // namespace crashfold::daemon
