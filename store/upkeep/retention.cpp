#include "store/upkeep/retention.h"

#include <map>

#include "store/query/selection.h"
#include "store/record/fingerprint.h"

namespace crashfold::store {
namespace {

struct Row {
  Key key;
  Id stack = 0;
  Id context = 0;
  Id host = 0;
  Time time{};
  std::optional<std::int64_t> detail;
  std::optional<Id> log;
};

/// The old ones among the next `rows` after `after`, which moves on, or at the end becomes empty.
std::vector<Row> next_old_rows(Connection& db, Key& after, std::int64_t rows, Time before) {
  auto found = db.query(R"(SELECT key, stack, context, host, time, detail, log FROM occurrences
                           WHERE key > $1 ORDER BY key LIMIT $2)",
                        after, rows);
  std::vector<Row> old;
  Row row;
  for (; found.next(row.key, row.stack, row.context, row.host, row.time, row.detail, row.log);
       --rows) {
    if (row.time < before) old.push_back(row);
  }
  after = rows == 0 ? row.key : Key();
  return old;
}

/// Takes out of `rows` what would be the last occurrence of a stack.
void spare_last(Connection& db, std::vector<Row>& rows) {
  std::map<Id, std::int64_t> left;
  for (const Row& row : rows) left.try_emplace(row.stack);
  db.query_each(
      "SELECT count - thinned FROM stacks WHERE id = $1", left,
      [](const auto& stack) { return arguments(stack.first); },
      [&](const auto& stack, Rows found) { found.next(left[stack.first]); });
  std::erase_if(rows, [&](const Row& row) { return --left[row.stack] < 1; });
}

void replace_with_fingerprints(Connection& db, const std::vector<Row>& rows) {
  std::map<Id, Totals> stacks;
  std::map<std::pair<Id, Id>, std::int64_t> hosts;
  for (const Row& row : rows) {
    stacks[row.stack].add({1, row.time, row.time});
    ++hosts[{row.stack, row.host}];
  }
  Fingerprint print({});
  db.run_each(R"(INSERT INTO fingerprints (fingerprint, stack, hour, context, detail, log)
                 VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING)",
              rows, [&](const Row& row) {
                print = Fingerprint(row.key);
                return arguments(print.blob(), row.stack, hour_of(row.time), row.context,
                                 row.detail, row.log);
              });
  db.run_each("DELETE FROM occurrences WHERE key = $1", rows,
              [](const Row& row) { return arguments(row.key); });
  db.run_each(R"(UPDATE stacks SET thinned = thinned + $2,
                   last_thinned = CASE WHEN $3 > last_thinned THEN $3 ELSE last_thinned END
                 WHERE id = $1)",
              stacks, [](const auto& stack) {
                return arguments(stack.first, stack.second.count, stack.second.last_seen);
              });
  const auto of_host = [](const auto& host) {
    return arguments(host.first.first, host.first.second, host.second);
  };
  db.run_each("DELETE FROM stack_hosts WHERE stack = $1 AND host = $2 AND count = $3", hosts,
              of_host);
  db.run_each("UPDATE stack_hosts SET count = count - $3 WHERE stack = $1 AND host = $2", hosts,
              of_host);
}

}  // namespace

std::int64_t thin(Connection& db, const Thinning& thinning, const Pace& pace) {
  // Occurrences have no index by time, which would slow a storm, so this goes through them all.
  std::int64_t thinned = 0;
  std::int64_t of_next_hour = thinning.of_next_hour;
  const Time end = thinning.before + std::chrono::hours(of_next_hour > 0 ? 1 : 0);
  for (Key after; thinned < thinning.most;) {
    Transaction transaction(db, Access::write);
    std::vector<Row> rows = next_old_rows(db, after, pace.rows, end);
    spare_last(db, rows);
    std::erase_if(
        rows, [&](const Row& row) { return row.time >= thinning.before && --of_next_hour < 0; });
    rows.resize(std::min<std::int64_t>(std::ssize(rows), thinning.most - thinned));
    replace_with_fingerprints(db, rows);
    transaction.commit();
    thinned += std::ssize(rows);
    if (after.empty() || !pace.go_on()) break;
  }
  return thinned;
}

std::int64_t count_thinnable(Connection& db, const Thinning& thinning) {
  return std::min(thinning.most, *db.value<std::int64_t>(R"(
    SELECT sum(CASE WHEN rows_before < count - thinned THEN rows_before ELSE rows_before - 1 END)
    FROM (SELECT stack, count(*) AS rows_before FROM occurrences WHERE time < $1 GROUP BY stack) AS o
      JOIN stacks ON id = stack)",
                                                         thinning.before));
}

Thinning thinning_of_oldest(Connection& db, std::int64_t count) {
  const Transaction moment(db, Access::read);
  std::int64_t thinned = 0;
  std::int64_t thinnable = 0;
  db.query(
        "SELECT sum(thinned), sum(CASE WHEN count > thinned THEN count - thinned - 1 END) FROM "
        "stacks")
      .next(thinned, thinnable);
  Thinning thinning{.before = Time::max(), .most = std::min(count, thinnable)};
  if (thinning.most == thinnable) return thinning;

  // By hour: what could be thinned if nothing had been. What has been is the oldest.
  auto hours = db.query(R"(SELECT hour, sum(count) FROM stack_hours GROUP BY hour
                           UNION ALL SELECT last_seen / 3600, -count(*) FROM stacks GROUP BY 1
                           ORDER BY 1, 2)");
  std::int64_t wanted = thinned + thinning.most;
  for (std::int64_t hour = 0, held = 0; wanted > 0 && hours.next(hour, held); wanted -= held) {
    thinning.before = start_of(hour);
    thinning.of_next_hour = wanted;
  }
  return thinning;
}

}  // namespace crashfold::store
