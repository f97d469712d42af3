#include "store/record/occurrences.h"

#include <algorithm>
#include <array>
#include <map>

#include "store/query/selection.h"

namespace crashfold::store {
namespace {

template <size_t kIds>
using Rollup = std::map<std::array<Id, kIds>, Totals>;

void add_totals(Connection& db, const std::map<Id, Totals>& stacks) {
  db.run_each(R"(UPDATE stacks SET count = count + $2,
                first_seen = CASE WHEN count = 0 OR $3 < first_seen THEN $3 ELSE first_seen END,
                last_seen = CASE WHEN count = 0 OR $4 > last_seen THEN $4 ELSE last_seen END
              WHERE id = $1)",
              stacks, [](const auto& entry) {
                const auto& [id, added] = entry;
                return arguments(id, added.count, added.first_seen, added.last_seen);
              });
}

void add_hosts(Connection& db, const Rollup<2>& hosts) {
  db.run_each(R"(INSERT INTO stack_hosts AS h (stack, host, count, first_seen, last_seen)
              VALUES ($1, $2, $3, $4, $5)
              ON CONFLICT (stack, host) DO UPDATE SET count = h.count + $3,
                first_seen = CASE WHEN $4 < h.first_seen THEN $4 ELSE h.first_seen END,
                last_seen = CASE WHEN $5 > h.last_seen THEN $5 ELSE h.last_seen END)",
              hosts, [](const auto& entry) {
                const auto& [ids, added] = entry;
                return arguments(ids[0], ids[1], added.count, added.first_seen, added.last_seen);
              });
}

void add_hours(Connection& db, const Rollup<3>& hours) {
  db.run_each(R"(INSERT INTO stack_hours AS h (stack, hour, context, count, first_seen, last_seen)
              VALUES ($1, $2, $3, $4, $5, $6)
              ON CONFLICT (stack, hour, context) DO UPDATE SET count = h.count + $4,
                first_seen = CASE WHEN $5 < h.first_seen THEN $5 ELSE h.first_seen END,
                last_seen = CASE WHEN $6 > h.last_seen THEN $6 ELSE h.last_seen END)",
              hours, [](const auto& entry) {
                const auto& [ids, added] = entry;
                return arguments(ids[0], ids[1], ids[2], added.count, added.first_seen,
                                 added.last_seen);
              });
}

}  // namespace

void add_occurrences(Connection& db, std::span<OccurrenceRow* const> rows) {
  std::map<Id, Totals> stacks;
  Rollup<2> hosts;
  Rollup<3> hours;
  db.query_each(
      R"(INSERT INTO occurrences (key, stack, time, context, host, pid, rank, detail, log)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING)",
      rows,
      [](const OccurrenceRow* row) {
        return arguments(row->key, row->stack, row->time, row->context, row->host, row->pid,
                         row->rank, row->detail, row->log);
      },
      [](OccurrenceRow* row, Rows answer) { row->is_added = answer.finish() > 0; });
  for (const OccurrenceRow* row : rows) {
    if (!row->is_added) continue;
    const Totals one{1, row->time, row->time};
    stacks[row->stack].add(one);
    hosts[{row->stack, row->host}].add(one);
    hours[{row->stack, hour_of(row->time), row->context}].add(one);
  }
  add_totals(db, stacks);
  add_hosts(db, hosts);
  add_hours(db, hours);
}

void remove_occurrence(Connection& db, const Key& key) {
  OccurrenceRow row;
  if (!db.query("SELECT stack, time, context, host FROM occurrences WHERE key = $1", key)
           .next(row.stack, row.time, row.context, row.host)) {
    return;
  }
  db.run("DELETE FROM occurrences WHERE key = $1", key);
  db.run("UPDATE stack_hosts SET count = count - 1 WHERE stack = $1 AND host = $2", row.stack,
         row.host);
  db.run("UPDATE stack_hours SET count = count - 1 WHERE stack = $1 AND hour = $2 AND context = $3",
         row.stack, hour_of(row.time), row.context);
  db.run("DELETE FROM stack_hosts WHERE stack = $1 AND count = 0", row.stack);
  db.run("DELETE FROM stack_hours WHERE stack = $1 AND count = 0", row.stack);
  db.run(R"(UPDATE stacks SET (count, first_seen, last_seen) =
              (SELECT coalesce(sum(h.count), 0), coalesce(min(h.first_seen), 0),
                      coalesce(max(h.last_seen), 0) FROM stack_hours h WHERE h.stack = $1)
            WHERE id = $1)",
         row.stack);
}

}  // namespace crashfold::store
