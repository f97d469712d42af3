#pragma once

#include <optional>
#include <span>

#include "store/record/stacks.h"

namespace crashfold::store {

struct OccurrenceRow {
  Key key;
  Id stack = 0;
  Time time{};
  Id context = 0;
  Id host = 0;
  std::optional<std::int64_t> pid;
  std::optional<std::int64_t> rank;
  std::optional<std::int64_t> detail;
  std::optional<Id> log;
  bool is_added = false;
};

/// Stores the rows whose keys are new, marks them, and counts them in their stacks' totals and the
/// rollups. The keys must differ, and are best in order. Needs a write transaction.
void add_occurrences(Connection& db, std::span<OccurrenceRow* const> rows);

/// The reverse, for one. Its stack stays, even with no crashes.
void remove_occurrence(Connection& db, const Key& key);

}  // namespace crashfold::store
