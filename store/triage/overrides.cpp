#include "store/triage/overrides.h"

#include <algorithm>
#include <map>

namespace crashfold::store {
namespace {

using Counts = std::map<std::string, std::int64_t>;

std::vector<std::string> largest_first(const Counts& counts) {
  std::vector<std::string> groups;
  for (const auto& [group, count] : counts) groups.push_back(group);
  std::ranges::sort(groups, {},
                    [&](const auto& group) { return std::pair(-counts.at(group), group); });
  return groups;
}

bool leads_to(Connection& db, const std::string& start, const std::string& goal) {
  for (std::optional at = start; at; at = merge_target(db, *at)) {
    if (*at == goal) return true;
  }
  return false;
}

std::int64_t crashes_at_home(Connection& db, const std::string& home) {
  return *db.value<std::int64_t>("SELECT coalesce(sum(count), 0) FROM stacks WHERE home = $1",
                                 home);
}

std::int64_t total(const Counts& counts) {
  std::int64_t sum = 0;
  for (const auto& [group, count] : counts) sum += count;
  return sum;
}

}  // namespace

std::optional<std::string> merge_target(Connection& db, const std::string& group) {
  return db.value<std::string>("SELECT target FROM merges WHERE source = $1", group);
}

void carry_splits(Connection& db, const std::vector<Shift>& shifts) {
  using Variant = std::pair<std::string, std::string>;
  std::map<Variant, std::map<std::pair<Id, std::string>, std::int64_t>> arrivals;
  for (const auto& [stack, count, from, to, signature] : shifts) {
    std::pair<Id, std::string> split;
    if (db.query(R"(SELECT entry, home FROM splits WHERE (signature_group, variant) = ($1, $2)
                    ORDER BY entry DESC)",
                 from.signature_group, from.variant)
            .next(split.first, split.second)) {
      arrivals[{to.signature_group, to.variant}][split] += count;
    }
  }
  for (const auto& [variant, splits] : arrivals) {
    const auto& [split, count] =
        *std::ranges::max_element(splits, {}, [](const auto& pair) { return pair.second; });
    const auto all = *db.value<std::int64_t>(
        "SELECT sum(count) FROM stacks WHERE (signature_group, variant) = ($1, $2)", variant.first,
        variant.second);
    if (2 * count <= all) continue;
    db.run(R"(INSERT INTO splits (signature_group, variant, entry, home) VALUES ($1, $2, $3, $4)
              ON CONFLICT DO NOTHING)",
           variant.first, variant.second, split.first, split.second);
  }
}

void retarget_merges(Connection& db, const std::string& from, const std::string& to) {
  std::vector<std::string> sources;
  auto rows = db.query("SELECT source FROM merges WHERE target = $1", from);
  for (std::string source; rows.next(source);) sources.push_back(source);
  for (const std::string& source : sources) {
    if (!leads_to(db, to, source))
      db.run("UPDATE merges SET target = $2 WHERE source = $1", source, to);
  }
}

void carry_merges(Connection& db, const std::vector<Shift>& shifts) {
  std::map<std::string, Counts> departures;
  std::map<std::string, Counts> arrivals;
  for (const auto& [stack, count, from, to, signature] : shifts) {
    if (from.home == to.home) continue;
    departures[from.home][to.home] += count;
    arrivals[to.home][from.home] += count;
  }

  std::vector<std::pair<std::string, std::string>> heirs;  // Of merged groups.
  for (const auto& [home, sources] : arrivals) {
    const std::string largest = largest_first(sources).front();
    if (!merge_target(db, largest)) continue;
    const auto gone = departures.find(home);
    const auto staying =
        crashes_at_home(db, home) - (gone == departures.end() ? 0 : total(gone->second));
    if (sources.at(largest) > staying) heirs.emplace_back(home, largest);
  }

  for (const auto& [home, successors] : departures) {
    if (!db.value<bool>("SELECT 1 FROM merges WHERE target = $1", home) ||
        crashes_at_home(db, home) > total(successors)) {
      continue;
    }
    for (const std::string& successor : largest_first(successors)) {
      // What was merged by way of this group must end up where it did before.
      const bool keeps_course =
          !merge_target(db, home) || std::ranges::count(heirs, std::pair(successor, home)) > 0;
      if (keeps_course) retarget_merges(db, home, successor);
    }
  }

  for (const auto& [heir, merged] : heirs) {
    if (leads_to(db, *merge_target(db, merged), heir)) continue;
    db.run(R"(INSERT INTO merges (source, target, entry)
              SELECT $1, target, entry FROM merges WHERE source = $2 ON CONFLICT DO NOTHING)",
           heir, merged);
  }
}

}  // namespace crashfold::store
