#include <algorithm>
#include <map>

#include "proto/error.h"
#include "proto/json.h"
#include "proto/text.h"
#include "store/query/queries.h"
#include "store/query/trends.h"
#include "store/store.h"

namespace crashfold {
namespace {

/// Its SQL gives a name and totals, in any number of rows for one name.
struct Dimension {
  std::string_view name;
  const char* sql;
};

#define CRASHFOLD_BY_CONTEXT(column)                                          \
  "SELECT " column                                                            \
  ", sum(h.count), min(h.first_seen), max(h.last_seen) FROM stacks s"         \
  " JOIN stack_hours h ON h.stack = s.id JOIN contexts c ON c.id = h.context" \
  " WHERE s.group_id = $1 GROUP BY 1"

// A thinned crash no longer names its host or rank.
#define CRASHFOLD_AND_THINNED                                                                    \
  " UNION ALL SELECT '', thinned, first_seen, last_thinned FROM stacks WHERE group_id = $1 AND " \
  "thinned > 0"

constexpr std::array<Dimension, 8> kDimensions{{
    {"host", R"(SELECT name, sum(h.count), min(h.first_seen), max(h.last_seen)
                FROM stacks s JOIN stack_hosts h ON h.stack = s.id JOIN hosts ON hosts.id = h.host
                WHERE s.group_id = $1 GROUP BY name)" CRASHFOLD_AND_THINNED},
    {"release", CRASHFOLD_BY_CONTEXT("c.release")},
    {"job", CRASHFOLD_BY_CONTEXT("c.job")},
    {"project", CRASHFOLD_BY_CONTEXT("c.project")},
    {"tag:", CRASHFOLD_BY_CONTEXT("c.tags")},
    {"variant", "SELECT variant, count, first_seen, last_seen FROM stacks WHERE group_id = $1"},
    // A rollup by rank would be as large as the occurrences.
    {"rank", R"(SELECT coalesce(CAST(rank AS TEXT), ''), count(*), min(time), max(time)
                FROM occurrences WHERE stack IN (SELECT id FROM stacks WHERE group_id = $1)
                GROUP BY rank)" CRASHFOLD_AND_THINNED},
    {"day", R"(SELECT '', sum(h.count), min(hour) * 3600, max(hour) * 3600 + 3599
               FROM stacks s JOIN stack_hours h ON h.stack = s.id
               WHERE s.group_id = $1 GROUP BY hour / 24)"},
}};

}  // namespace

Breakdown Store::break_down(const BreakDown& request) {
  std::string_view key = request.by;
  const bool by_tag = consume(key, "tag:");
  const auto* dimension = std::ranges::find(kDimensions, by_tag ? "tag:" : key, &Dimension::name);
  if (dimension == kDimensions.end() || key.empty()) {
    fail(
        "crashes can't be counted by \"{}\".\n"
        "  Choose from: host, rank, release, job, project, variant, day, tag:KEY",
        request.by);
  }
  const bool by_day = request.by == "day";
  const store::Transaction moment(db_, store::Access::read);
  Breakdown breakdown{store::group_summary(db_, store::open_group(db_, request.group)), request.by};
  Group& group = breakdown.group;
  group.trend = store::lifetime_trend(db_, group);

  std::map<std::string, Totals> totals;
  auto rows = db_.query(dimension->sql, group.id);
  for (Share row; rows.next(row.name, row.count, row.first_seen, row.last_seen);) {
    if (by_tag) row.name = from_json<Labels>(row.name).tags[std::string(key)];
    if (by_day) {
      row.name = format_time(row.first_seen).substr(0, std::string_view("2026-03-01").size());
      row.first_seen = std::max(row.first_seen, group.first_seen);
      row.last_seen = std::min(row.last_seen, group.last_seen);
    }
    totals[row.name].add(row);
  }
  for (const auto& [name, sum] : totals) breakdown.shares.push_back({sum, name});
  if (!by_day) {
    // Shorter names first, so that rank 9 comes before rank 10.
    std::ranges::sort(breakdown.shares, {}, [](const Share& share) {
      return std::tuple(-share.count, share.name.size(), std::string_view(share.name));
    });
  }
  if (request.by == "host") {
    db_.query("SELECT count(*) FROM hosts WHERE name <> ''").next(breakdown.hosts_in_store);
  }
  return breakdown;
}

}  // namespace crashfold
