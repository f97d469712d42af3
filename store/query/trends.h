#pragma once

#include <span>
#include <unordered_map>

#include "store/query/selection.h"

namespace crashfold::store {

/// At most `steps` zeros that cover the hours from `first` to `last`, and end with that one.
Trend empty_trend(Hour first, Hour last, std::int64_t steps);

/// Zeros that cover a group's first crash until now.
Trend empty_lifetime_trend(const Group& group);

void add_to(Trend& trend, Hour hour, std::int64_t count);

/// Adds each stack's selected crashes from `first` on to its trend, which stacks may share.
void fill_trends(const Selection& selection, Hour first,
                 const std::unordered_map<Id, Trend*>& trends);

/// All of a group's crashes, from its first until now.
Trend lifetime_trend(Connection& db, const Group& group);

}  // namespace crashfold::store
