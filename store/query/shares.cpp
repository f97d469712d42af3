#include "store/query/shares.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "proto/json.h"
#include "proto/requests.h"
#include "proto/text.h"
#include "store/query/trends.h"

namespace crashfold::store {
namespace {

template <typename Key>
using Sums = boost::unordered_flat_map<Key, Totals>;

std::vector<Share> commonest_first(const Sums<std::string>& sums) {
  std::vector<Share> sorted;
  sorted.reserve(sums.size());
  for (const auto& [name, totals] : sums) {
    if (!name.empty()) sorted.push_back({totals, name});
  }
  std::ranges::sort(sorted, {},
                    [](const Share& s) { return std::pair(-s.count, std::string_view(s.name)); });
  return sorted;
}

/// The sums of what `sql` finds for a group, by its first column. SQLite would sort the rows.
/// `visit` gets each row's totals.
Sums<Id> sums_by_id(Connection& db, const char* sql, const std::string& group, auto visit) {
  Sums<Id> sums;
  auto rows = db.query(sql, group);
  Totals totals;
  for (Id id = 0; rows.next(id, totals.count, totals.first_seen, totals.last_seen);) {
    sums[id].add(totals);
    visit(totals);
  }
  return sums;
}

/// Gives `read` each sum, and the row that `sql` finds for its id. In order, they share pages.
void look_up(Connection& db, const char* sql, const Sums<Id>& sums, auto read) {
  using Sum = std::pair<Id, Totals>;
  std::vector<Sum> sorted(sums.begin(), sums.end());
  std::ranges::sort(sorted, {}, &Sum::first);
  db.query_each(
      sql, sorted, [](const Sum& sum) { return arguments(sum.first); },
      [&](const Sum& sum, Rows row) { read(sum.second, row); });
}

void add_hosts(Connection& db, GroupDetail& group) {
  const char* sql = R"(SELECT host, h.count, h.first_seen, h.last_seen
                       FROM stacks JOIN stack_hosts h ON stack = id WHERE group_id = $1)";
  const Sums<Id> sums = sums_by_id(db, sql, group.id, [](const Totals&) {});
  Sums<std::string> hosts(sums.size());
  look_up(db, "SELECT name FROM hosts WHERE id = $1", sums, [&](const Totals& sum, Rows& row) {
    if (std::string name; row.next(name)) hosts[name] = sum;
  });
  group.hosts = commonest_first(hosts);
}

void add_labels(Connection& db, const Sums<Id>& contexts, GroupDetail& group) {
  Sums<std::string> projects, releases, jobs(contexts.size()), tag_sets, tags, tests;
  std::string project, release, job, tag_set;
  look_up(db, "SELECT project, release, job, tags FROM contexts WHERE id = $1", contexts,
          [&](const Totals& sum, Rows& row) {
            row.next(project, release, job, tag_set);
            projects[project].add(sum);
            releases[release].add(sum);
            jobs[job].add(sum);
            tag_sets[tag_set].add(sum);
          });
  for (const auto& [json, totals] : tag_sets) {
    const auto circumstances = from_json<Circumstances>(json);
    tests[circumstances.test].add(totals);
    for (const auto& [name, value] : circumstances.tags) {
      tags[fmt::format("{}={}", name, value)].add(totals);
    }
  }
  group.projects = commonest_first(projects);
  group.releases = commonest_first(releases);
  group.jobs = commonest_first(jobs);
  group.tags = commonest_first(tags);
  group.tests = commonest_first(tests);
}

}  // namespace

void add_shares(Connection& db, GroupDetail& group) {
  group.trend = empty_lifetime_trend(group);
  const char* sql = R"(SELECT context, h.count, h.first_seen, h.last_seen
                       FROM stacks JOIN stack_hours h ON stack = id WHERE group_id = $1)";
  const Sums<Id> contexts = sums_by_id(db, sql, group.id, [&](const Totals& hour) {
    add_to(group.trend, hour_of(hour.first_seen), hour.count);
  });
  add_labels(db, contexts, group);
  add_hosts(db, group);
}

}  // namespace crashfold::store
