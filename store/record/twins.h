#pragma once

#include <deque>
#include <map>

#include "store/record/readings.h"
#include "store/store.h"

namespace crashfold::store {

/// One death may come twice: caught by our handler or read from a core, and printed in the job's
/// log. This finds the stored one for the other. Use one within one transaction.
class Twins {
 public:
  Twins(Connection& db, std::span<const SignedStack> stacks, std::span<const Occurrence> events);

  /// The stored event that is the same death as this one. Each is given out once.
  std::optional<StoredEvent> claim(size_t event);

 private:
  struct Candidate {
    Event event;
    std::string signal;
    bool is_printed = false;
    StoredEvent stored;
    bool is_claimed = false;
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
