#pragma once

#include <deque>
#include <map>

#include "store/record/readings.h"
#include "store/store.h"

namespace crashfold::store {

/// The numbers are stored.
enum class Origin : std::uint8_t { caught = 0, printed = 1, dumped = 2 };

inline Origin origin_of(const Crash& received) {
  return received.dumped         ? Origin::dumped
         : received.text.empty() ? Origin::caught
                                 : Origin::printed;
}

/// One death may come three times: caught by our handler, printed in the job's log, and dumped as a
/// core. This finds the stored one for the others. Use one within one transaction.
class Twins {
 public:
  Twins(Connection& db, std::span<const SignedStack> stacks, std::span<const Occurrence> events);

  /// The stored event that is the same death as this one. Each is given out once to each origin.
  std::optional<StoredEvent> claim(size_t event);

 private:
  struct Candidate {
    Event event;
    std::string signal;
    int origin = 0;
    StoredEvent stored;
    unsigned claimed_by = 0;  ///< A bit for each origin.
  };

  void find_caught(Time first, Time last);
  void find_printed(const std::string& job);
  void take(Rows rows);

  Connection& db_;
  std::span<const SignedStack> stacks_;
  std::span<const Occurrence> events_;
  std::deque<Candidate> candidates_;
  std::multimap<std::int64_t, Candidate*> by_pid_;
  std::multimap<std::int64_t, Candidate*> by_rank_;
};

}  // namespace crashfold::store
