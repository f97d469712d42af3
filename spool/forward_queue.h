#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <stop_token>

#include "os/descriptor.h"
#include "proto/forwarding.h"
#include "spool/drain.h"

namespace crashfold {

/// A node's crashes on their way to a hub: a spool of bundles with a limit on its size, which one
/// daemon owns. Any thread may add to it, and one takes from it.
class ForwardQueue {
 public:
  using Clock = Drain::Clock;

  /// There is no room, in the queue or on its disk.
  struct Full : Error {
    using Error::Error;
  };

  /// The crashes of some entries, which stay until they are settled.
  struct Parcel {
    std::vector<SpoolEntry> entries;
    std::vector<Submit> crashes;
    int holds = 0;  ///< How often they have been held back.
  };

  /// Takes over what an earlier daemon left. Throws `Error` if the folder can't be used.
  ForwardQueue(const Path& folder, std::uint64_t limit_bytes, Drain::Warning warning);

  /// Returns once they are synced to disk. Throws `Full`, or another `Error` if they are at fault.
  void add(const Submit& crashes);
  [[nodiscard]] bool has_room() const;

  /// Waits until an entry is due. False if a stop came first.
  bool await_due(const std::stop_token& stop);

  /// The oldest entries that are due. One that was held back comes alone, and only when no other
  /// waits. It may be empty.
  Parcel next();

  /// Removes a parcel's entries. Its `refused` crashes stay, and are held back.
  void settle(const Parcel& parcel, const Submit& refused, const std::string& why);

  /// Waits until all that isn't held back has gone, or for `patience`.
  void await_empty(Clock::duration patience);

  [[nodiscard]] QueueState state() const;

 private:
  SpoolEntry write(const Submit& crashes);
  void enter(const SpoolEntry& entry);
  void leave(const SpoolEntry& entry);
  [[nodiscard]] Clock::time_point first_due() const;

  Drain drain_;
  std::uint64_t limit_bytes_;
  Descriptor lock_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<SpoolEntry, std::uint64_t> sizes_;  ///< In whole blocks.
  std::map<SpoolEntry, Drain::Hold> holds_;    ///< The drain's, for other threads.
  std::uint64_t bytes_ = 0;
};

}  // namespace crashfold
