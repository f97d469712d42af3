#pragma once

// Thinning replaces an occurrence with its fingerprint. The crash stays in the totals of its
// stack, context and hour, and every stack keeps one occurrence. docs/upkeep.md has the rest.

#include <functional>
#include <limits>

#include "store/engine/connection.h"

namespace crashfold::store {

/// Which occurrences to thin.
struct Thinning {
  Time before{};
  std::int64_t of_next_hour = 0;  ///< As many more, from the hour that starts at `before`.
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
};

/// How thinning shares the database with other writers.
struct Pace {
  std::int64_t rows = 0;        ///< That one transaction looks at.
  std::function<bool()> go_on;  ///< Called between two transactions.
};

/// Returns how many it thinned.
std::int64_t thin(Connection& db, const Thinning& thinning, const Pace& pace);

/// How many `thin` would. Only reads.
std::int64_t count_thinnable(Connection& db, const Thinning& thinning);

/// The oldest `count` occurrences, or as many as can be thinned. Only reads.
Thinning thinning_of_oldest(Connection& db, std::int64_t count);

}  // namespace crashfold::store
