#include "store/query/trends.h"

#include <algorithm>

namespace crashfold::store {

Trend empty_trend(Hour first, Hour last, std::int64_t steps) {
  const std::int64_t span = std::max<std::int64_t>(last - first + 1, 1);
  const std::int64_t hours = (span + steps - 1) / steps;
  const std::int64_t used = (span + hours - 1) / hours;
  return {start_of(last + 1 - used * hours), hours, std::vector<std::int64_t>(used)};
}

Trend empty_lifetime_trend(const Group& group) {
  constexpr std::int64_t kSteps = 48;
  return empty_trend(hour_of(group.first_seen), hour_of(std::max(now(), group.last_seen)), kSteps);
}

void add_to(Trend& trend, Hour hour, std::int64_t count) {
  auto& [start, hours, counts] = trend;
  // A host whose clock runs ahead counts in the last step.
  counts[std::clamp<std::int64_t>((hour - hour_of(start)) / hours, 0, std::ssize(counts) - 1)] +=
      count;
}

void fill_trends(const Selection& selection, Hour first,
                 const std::unordered_map<Id, Trend*>& trends) {
  std::vector<Id> stacks;
  stacks.reserve(trends.size());
  for (const auto& [stack, trend] : trends) stacks.push_back(stack);
  selection.for_each_hour(stacks, first, [&](Id stack, Hour hour, std::int64_t count) {
    const auto found = trends.find(stack);
    if (found != trends.end()) add_to(*found->second, hour, count);
  });
}

Trend lifetime_trend(Connection& db, const Group& group) {
  Trend trend = empty_lifetime_trend(group);
  std::unordered_map<Id, Trend*> trends;
  auto rows = db.query("SELECT id FROM stacks WHERE group_id = $1", group.id);
  for (Id stack = 0; rows.next(stack);) trends[stack] = &trend;
  fill_trends(Selection(db, {}), hour_of(group.first_seen), trends);
  return trend;
}

}  // namespace crashfold::store
