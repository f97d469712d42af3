#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "spool/spool.h"

namespace crashfold {

/// What an entry holds. Its stacks are symbolized if their sender got that far.
struct Spooled {
  Submit crashes;
  uid_t owner = 0;
  size_t bytes = 0;  ///< Unpacked.
};

/// Takes crashes out of a spool, for a command, a daemon or a node. An entry stays until its caller
/// has stored it. One that can't be read stays too, and is held back for longer each time, unless
/// it is certainly damaged: a later release, another user or the next minute may do better.
class Drain {
 public:
  using Clock = std::chrono::steady_clock;
  using Warning = std::function<void(const std::string&)>;
  enum class Damaged : std::uint8_t { set_aside, held_back };

  struct Hold {
    int times = 0;
    Clock::time_point until;
    std::string why;
  };

  Drain(Spool spool, Warning warning, Damaged damaged = Damaged::set_aside)
      : spool_(std::move(spool)), warning_(std::move(warning)), damaged_(damaged) {}

  [[nodiscard]] const Spool& spool() const { return spool_; }
  [[nodiscard]] const std::map<SpoolEntry, Hold>& holds() const { return holds_; }

  /// How often an entry couldn't be read.
  [[nodiscard]] size_t failures() const { return failures_; }

  /// The entries that aren't held back now, oldest first. Throws `Error` if the folder is
  /// unreadable.
  std::vector<SpoolEntry> due();

  /// Nothing if another reader was first, or if it can't be read, which has had its warning.
  std::optional<Spooled> read(const SpoolEntry& entry);

  /// For an entry that the store didn't take. `times` is how often that happened before.
  void hold_back(const SpoolEntry& entry, const std::string& why, int times = 0);

  /// For after the commit.
  void remove(const SpoolEntry& entry);

  /// Removes litter, and warns if the spool has been full or can't be emptied.
  void sweep();

 private:
  Spool spool_;
  Warning warning_;
  Damaged damaged_;
  std::map<SpoolEntry, Hold> holds_;
  std::set<std::string> said_;
  size_t failures_ = 0;
  bool has_leftovers_ = false;
};

}  // namespace crashfold
