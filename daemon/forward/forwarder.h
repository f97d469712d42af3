#pragma once

#include <atomic>
#include <thread>

#include "daemon/forward/uplink.h"
#include "settings/settings.h"
#include "spool/forward_queue.h"

namespace crashfold::daemon {

/// What a node has in place of a database: a queue on disk, and a thread that takes it to a hub.
/// A file goes only once a hub has acknowledged it, and a hub takes each crash's key once.
class Forwarder {
 public:
  /// Throws `Error` if the queue or the token can't be used. It takes the token out of the
  /// environment, so that no child has it: construct it before any other thread starts.
  explicit Forwarder(const Settings& settings);
  /// A hub that is up gets a moment to take what waits. The rest stays for the next daemon.
  ~Forwarder();

  /// Returns once they are safe on disk. Throws `Error`.
  void add(const Submit& crashes);

  /// From a request's JSON to its result's. Throws `BadRequest` for all that needs a database.
  std::string handle_json(std::string_view request);
  [[noreturn]] void refuse_query() const;

  [[nodiscard]] Forwarding state() const;
  [[nodiscard]] bool has_room() const { return queue_.has_room(); }

 private:
  void run(const std::stop_token& stop);
  void deliver(ForwardQueue::Parcel parcel, const std::stop_token& stop);

  Uplink uplink_;
  ForwardQueue queue_;
  std::atomic<std::uint64_t> forwarded_ = 0;
  std::jthread thread_;  // Last, so that it ends before what it uses does.
};

}  // namespace crashfold::daemon
