#pragma once

#include <chrono>
#include <deque>
#include <set>
#include <vector>

#include "proto/crash.h"

namespace crashfold {

/// Makes one crash of our handler's record and the texts that other handlers print for the same
/// fault, in whichever order they come. The record stays, and takes the message that it lacks.
class RecordMatcher {
 public:
  using Clock = std::chrono::steady_clock;

  void add_record(Crash&& record, Clock::time_point time);
  void add_text(Crash&& text, Clock::time_point time);

  /// When the earliest crash that is still to be taken came.
  [[nodiscard]] std::optional<Clock::time_point> earliest() const;
  [[nodiscard]] bool holds_text() const { return !texts_.empty(); }

  /// The crashes that came up to `time`. A record's late text is recognized for a while yet.
  std::vector<Crash> take(Clock::time_point time);

 private:
  struct Entry {
    Crash crash;
    Clock::time_point time;
    bool taken = false;
    std::set<std::string> formats;  ///< Of a record's texts. A handler prints a fault once.
  };

  bool absorb(const Crash& text);

  std::deque<Entry> records_;
  std::deque<Entry> texts_;
};

}  // namespace crashfold
