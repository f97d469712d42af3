#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "correlate/repeats.h"
#include "proto/requests.h"
#include "store/record/stacks.h"

namespace crashfold::store {

/// The stored event that has a key, thinned or not.
struct StoredEvent {
  std::string group;
  Time time{};
  Id context = 0;
  std::optional<std::int64_t> detail;  ///< None if it came with no evidence.
  std::optional<Id> log;
};

/// Holds a batch's events against the stored ones; correlate/repeats.h has the rules. Use one
/// within one transaction.
class Readings {
 public:
  Readings(Connection& db, std::span<const Occurrence> events);

  /// The key that an event is stored under, or is to be.
  [[nodiscard]] const Key& key(size_t event) const { return keys_[event]; }

  /// For each of `events`, in order.
  std::vector<std::optional<StoredEvent>> find(std::span<const std::uint32_t> events);

  /// Whether an event is another than the stored one with its key. If so, it gets a new key.
  bool tell_apart(size_t event, const StoredEvent& stored, Assumed& assumed);
  /// Whether it is of another job or log than the stored one, whatever its trace says.
  bool is_from_elsewhere(size_t event, const StoredEvent& stored);
  /// Stores what repeats have told of their events. Needs a write transaction.
  void save();

  /// The row of the event's file, if it has one. With `creates` it is added if need be; else it is
  /// 0.
  std::optional<Id> log_of(size_t event, bool creates);
  const std::string& release_of(const StoredEvent& stored) {
    return labels_of(stored.context).release;
  }

 private:
  EventFacts facts_of(size_t event);
  EventFacts facts_of(const StoredEvent& stored);
  const Event& labels_of(Id context);
  Id find_log(const EventFacts& facts, bool creates);

  Connection& db_;
  std::span<const Occurrence> events_;
  std::vector<Key> keys_;
  std::map<Id, Event> contexts_;
  std::map<Id, EventFacts> logs_;
  std::map<Key, Id> log_ids_;
  std::map<std::pair<std::uint64_t, std::int64_t>, std::optional<Id>> known_files_;
  std::map<Key, EventFacts> completed_;
};

}  // namespace crashfold::store
