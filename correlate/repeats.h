#pragma once

// Whether two readings with one key are one event. docs/counting.md states these rules.

#include <cstdint>
#include <unordered_map>

#include "proto/crash.h"

namespace crashfold {

/// What is known of one reading of an event, besides its key. Labels are hashed, and 0 is unknown.
struct EventFacts {
  std::uint32_t detail = 0;
  std::uint64_t job = 0;
  std::uint64_t release = 0;
  LogFile file;

  static EventFacts of(const Event& event);

  /// Takes from a repeat what is unknown here, so that later readings are held against that too.
  /// Returns whether there was any.
  bool complete_from(const EventFacts& repeat);
};

struct Distinction {
  Key key;  ///< Of another event. Empty for a repeat.
  Assumed assumed = Assumed::nothing;
};

/// Whether `later` is the event that first had `key`, and if not, which key it has instead. That
/// key is the same whenever the later one is read again.
Distinction tell_apart(const Key& key, Evidence::Basis basis, const EventFacts& first,
                       const EventFacts& later);

/// Whether `part` is what `whole` would be if some of its lines were missing.
bool is_part_of(const Crash& part, const Crash& whole);

/// Counts events as a store would, for a command that has none.
class EventSet {
 public:
  /// False for a repeat.
  bool add(const Event& event);
  [[nodiscard]] size_t size() const { return events_.size(); }

 private:
  std::unordered_map<Key, EventFacts> events_;
};

}  // namespace crashfold
