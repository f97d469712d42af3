#pragma once

#include <map>
#include <span>
#include <vector>

#include "store/record/readings.h"
#include "store/store.h"

namespace crashfold::store {

/// A log may be read while its last trace is half written, or be a window that cuts through one.
/// The whole trace replaces such a part, and a part of a stored trace is a repeat. Use one within
/// one write transaction.
class PartialTraces {
 public:
  PartialTraces(Connection& db, Readings& readings, std::span<const SignedStack> stacks,
                std::span<const Occurrence> events)
      : db_(db), readings_(readings), stacks_(stacks), events_(events) {}

  /// Removes the stored occurrences that the events have more of.
  void remove_parts();
  /// The stored event that has all of this one's trace, and more.
  std::optional<StoredEvent> find_whole(size_t event);
  /// Notes that an event which has just been stored may be a part.
  void add(size_t event, Id stack);
  /// Drops the stacks that lost their last crash. Their groups' ids then open the wholes' groups.
  void finish();

 private:
  struct Replacement {
    Id part = 0;
    Key whole;  ///< A stack's key.
  };

  bool is_part(Id stored, size_t event, bool stored_is_part);
  bool is_of_same_run(size_t event, const Key& stored, StoredEvent& found);

  Connection& db_;
  Readings& readings_;
  std::span<const SignedStack> stacks_;
  std::span<const Occurrence> events_;
  std::map<std::tuple<Id, std::uint32_t, bool>, bool> compared_;
  std::vector<Replacement> replacements_;
  Id latest_ = 0;
};

}  // namespace crashfold::store
