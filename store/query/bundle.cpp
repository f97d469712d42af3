#include <algorithm>
#include <map>
#include <queue>
#include <set>

#include "proto/json.h"
#include "store/query/queries.h"
#include "store/record/samples.h"
#include "store/store.h"

namespace crashfold {
namespace {

using store::Connection;
using store::Id;

/// With its crashes, a bundle then stays below the size of a request that a daemon takes.
constexpr size_t kMaxSampleBytes = 24 << 20;

struct Row {
  Time time;
  Key key;
  Id stack = 0;
  Id context = 0;
  Id host = 0;
  std::optional<std::int64_t> pid;
  std::optional<std::int64_t> rank;

  auto operator<=>(const Row&) const = default;
};

/// The groups' stacks, the commonest first. Adds their crashes to `count`.
std::vector<Id> stacks_of(Connection& db, std::span<const std::string> prefixes,
                          std::int64_t& count) {
  std::set<std::pair<std::int64_t, Id>, std::greater<>> ranked;
  for (const std::string& prefix : prefixes) {
    auto rows =
        db.query("SELECT count, id FROM stacks WHERE group_id = $1", store::open_group(db, prefix));
    for (std::pair<std::int64_t, Id> row; rows.next(row.first, row.second);) ranked.insert(row);
  }
  std::vector<Id> stacks;
  stacks.reserve(ranked.size());
  for (const auto& [crashes, stack] : ranked) {
    count += crashes;
    stacks.push_back(stack);
  }
  return stacks;
}

/// The latest crash of each stack and, up to `most` in all, the latest of the rest. Oldest first.
std::vector<Row> latest_rows(Connection& db, const std::map<Id, std::uint32_t>& stacks,
                             size_t most) {
  std::map<Id, Row> latest;
  std::priority_queue<Row, std::vector<Row>, std::greater<>> others;
  auto rows = db.query(
      "SELECT time, key, stack, context, host, pid, rank FROM occurrences"
      " WHERE stack BETWEEN $1 AND $2",
      stacks.begin()->first, stacks.rbegin()->first);
  for (Row row;
       rows.next(row.time, row.key, row.stack, row.context, row.host, row.pid, row.rank);) {
    if (!stacks.contains(row.stack)) continue;
    const auto [entry, is_first] = latest.try_emplace(row.stack, row);
    if (is_first) continue;
    others.push(row > entry->second ? std::exchange(entry->second, row) : row);
    if (others.size() + stacks.size() > most) others.pop();
  }
  std::vector<Row> all;
  all.reserve(latest.size() + others.size());
  for (const auto& [stack, row] : latest) all.push_back(row);
  for (; !others.empty(); others.pop()) all.push_back(others.top());
  std::ranges::sort(all);
  return all;
}

Event context_of(Connection& db, Id context) {
  Event event;
  std::string tags;
  db.query("SELECT project, release, job, tags FROM contexts WHERE id = $1", context)
      .next(event.project, event.release, event.job, tags);
  event.tags = from_json<Labels>(tags).tags;
  return event;
}

}  // namespace

Bundle Store::bundle(const BundleGroups& request) {
  const store::Transaction moment(db_, store::Access::read);
  const size_t most = std::clamp<size_t>(request.max_crashes, 1, BundleGroups::kMaxCrashes);
  Bundle bundle;
  std::map<Id, std::uint32_t> positions;
  size_t bytes = 0;
  for (const Id stack : stacks_of(db_, request.groups, bundle.left_out)) {
    if (positions.size() == most || bytes > kMaxSampleBytes) break;
    positions[stack] = static_cast<std::uint32_t>(bundle.submit.stacks.size());
    bundle.submit.stacks.push_back(store::sample_of(db_, stack, &bytes));
  }
  if (positions.empty()) return bundle;

  std::map<Id, Event> contexts;
  for (const Row& row : latest_rows(db_, positions, most)) {
    const auto [context, unseen] = contexts.try_emplace(row.context);
    if (unseen) context->second = context_of(db_, row.context);
    Occurrence& crash = bundle.submit.occurrences.emplace_back(
        Occurrence{context->second, positions.at(row.stack)});
    db_.query("SELECT name FROM hosts WHERE id = $1", row.host).next(crash.host);
    crash.key = row.key;
    crash.time = row.time;
    crash.pid = row.pid;
    crash.rank = row.rank;
  }
  bundle.left_out -= std::ssize(bundle.submit.occurrences);
  return bundle;
}

}  // namespace crashfold
