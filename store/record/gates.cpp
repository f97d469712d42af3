#include "store/record/gates.h"

#include <algorithm>

namespace crashfold::store {

void FailedGates::add(const std::string& group, Id stack, const Event& event, const Key& key) {
  for (const std::int64_t step : steps_of(event, key)) {
    if (!failed_by(group).insert(step).second) continue;
    db_.run("INSERT INTO failed_gates (stack, step) VALUES ($1, $2)", stack, step);
  }
}

bool FailedGates::has(const std::string& group, const Event& event, const Key& key) {
  const std::set<std::int64_t>& failed = failed_by(group);
  return !failed.empty() && std::ranges::any_of(steps_of(event, key),
                                                [&](auto step) { return failed.contains(step); });
}

std::vector<std::int64_t> FailedGates::steps_of(const Event& event, const Key& key) const {
  std::vector<std::int64_t> steps;
  const auto add = [&](std::string_view kind, const std::string& name) {
    if (!name.empty()) steps.push_back(static_cast<std::int64_t>(hash64(std::string(kind) + name)));
  };
  add("event ", key.hex());
  add("release ", event.release);
  add("job ", event.job);
  add("step ", event.release.empty() ? step_ : "");
  return steps;
}

std::set<std::int64_t>& FailedGates::failed_by(const std::string& group) {
  const auto [failed, unseen] = failed_.try_emplace(group);
  if (unseen) {
    auto rows = db_.query(
        "SELECT step FROM stacks JOIN failed_gates ON stack = id WHERE group_id = $1", group);
    for (std::int64_t step = 0; rows.next(step);) failed->second.insert(step);
  }
  return failed->second;
}

}  // namespace crashfold::store
