#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "proto/requests.h"
#include "store/record/stacks.h"

namespace crashfold::store {

/// Hours since 1970, by which the rollups count.
using Hour = std::int64_t;

/// As `time / 3600` in SQL.
inline Hour hour_of(Time time) { return time.time_since_epoch() / std::chrono::hours(1); }
inline Time start_of(Hour hour) { return Time(std::chrono::hours(hour)); }

/// Some of a table's rows, or with no value all of them.
using Ids = std::optional<std::unordered_set<Id>>;

/// The crashes that a filter lets through. A filter's text is only ever compared, in C++ or as a
/// bound value. Use it within one transaction.
class Selection {
 public:
  struct Stack : Totals {
    Id id = 0;
    std::string group;
    bool secondary = false;
  };
  using HourVisitor = std::function<void(Id stack, Hour hour, std::int64_t count)>;

  /// Throws `Error` for a status, signal or `new_in` release that doesn't exist.
  Selection(Connection& db, const Filter& filter);

  /// The stacks with such crashes, and their totals of all time. It may leave out the groups that
  /// have had no crash `since`.
  [[nodiscard]] std::vector<Stack> stacks(std::optional<Time> since) const;

  /// The thinned crashes of the stacks that pass, unless they are all from before `since`.
  [[nodiscard]] std::int64_t thinned(std::optional<Time> since) const;

  /// Visits the counts from `first` on, in any order, of any stack: the caller picks its own.
  void for_each_hour(Hour first, const HourVisitor& visit) const;
  /// The same, but sooner done, for a caller that needs only `stacks`.
  void for_each_hour(std::span<const Id> stacks, Hour first, const HourVisitor& visit) const;

 private:
  /// The same, whatever their contexts and hosts are.
  [[nodiscard]] std::vector<Stack> candidates(std::optional<Time> since) const;

  Connection& db_;
  Ids contexts_;
  Ids hosts_;
  Ids stacks_;
};

}  // namespace crashfold::store
