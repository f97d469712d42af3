#include <fmt/format.h>

#include <map>
#include <set>

#include "store/query/frame_search.h"
#include "store/record/samples.h"
#include "store/store.h"
#include "store/triage/history.h"
#include "store/triage/refiling.h"

namespace crashfold {
namespace {

using Parts = std::map<std::string, std::vector<Successor>>;

Successor whole(store::Connection& db, const std::string& group) {
  Successor all{.group = group};
  db.query(R"(SELECT signature, (SELECT coalesce(sum(count), 0) FROM stacks WHERE group_id = $1)
              FROM groups WHERE id = $1)",
           group)
      .next(all.signature, all.count);
  return all;
}

/// Those of `sides` that have several parts, counting the crashes that stayed as one.
std::vector<Junction> junctions(store::Connection& db, Parts sides, const Parts& arrivals) {
  std::vector<Junction> found;
  for (auto& [group, parts] : sides) {
    Successor stayed = whole(db, group);
    if (const auto came = arrivals.find(group); came != arrivals.end()) {
      for (const Successor& part : came->second) stayed.count -= part.count;
    }
    if (stayed.count > 0) parts.insert(parts.begin(), stayed);
    if (parts.size() < 2) continue;
    found.push_back({group, stayed.signature, store::standing_of(db, group).status, parts});
  }
  return found;
}

}  // namespace

std::int64_t StoredRules::revision() const {
  const std::string all =
      fmt::format("{}\n{}\n{}\n{}\n{}", version, built_in, user, user_origin, learnt);
  return static_cast<std::int64_t>(hash64(all));
}

std::int64_t Store::rules_revision() {
  return db_.value<std::int64_t>("SELECT revision FROM rules").value_or(0);
}

std::optional<StoredRules> Store::rules() {
  StoredRules rules;
  if (!db_.query("SELECT version, built_in, user_rules, user_origin, learnt FROM rules")
           .next(rules.version, rules.built_in, rules.user, rules.user_origin, rules.learnt)) {
    return std::nullopt;
  }
  return rules;
}

void Store::set_rules(const StoredRules& rules) {
  store::Transaction transaction(db_, store::Access::write);
  db_.run("DELETE FROM rules");
  db_.run(R"(INSERT INTO rules (revision, version, built_in, user_rules, user_origin, learnt)
             VALUES ($1, $2, $3, $4, $5, $6))",
          rules.revision(), rules.version, rules.built_in, rules.user, rules.user_origin,
          rules.learnt);
  transaction.commit();
}

void Store::for_each_stack(const std::function<void(std::int64_t, const Crash&)>& visit) {
  // One row a query, so that `visit` may write.
  for (store::Id id = 0;
       db_.query("SELECT id FROM stacks WHERE id > $1 ORDER BY 1 LIMIT 1", id).next(id);) {
    visit(id, store::symbolized_of(db_, id));
  }
}

void Store::amend_samples(const std::function<bool(Sample&)>& amend) {
  for (store::Id id = 0;
       db_.query("SELECT id FROM stacks WHERE id > $1 ORDER BY 1 LIMIT 1", id).next(id);) {
    if (Sample sample = store::sample_of(db_, id); amend(sample))
      store::replace_sample(db_, id, sample);
  }
}

Moves Store::refile(const Sign& sign, std::span<const std::string> words, const std::string& why) {
  store::Transaction transaction(db_, store::Access::write);
  std::set<store::Id> stacks;
  for (const std::string& word : words) {
    std::ranges::copy(store::stacks_naming(db_, word), std::inserter(stacks, stacks.end()));
  }
  store::Refiling refiling(db_, "", why);
  for (const store::Id stack : stacks) {
    const Crash crash = store::symbolized_of(db_, stack);
    if (const auto signature = sign(crash)) refiling.add(stack, crash, *signature);
  }
  Moves moves = refiling.finish();
  transaction.commit();
  return moves;
}

Regrouped Store::regroup(const Sign& sign, const std::string& who, const std::string& why) {
  store::Transaction transaction(db_, store::Access::write);
  store::Refiling refiling(db_, who, why);
  for_each_stack([&](store::Id stack, const Crash& crash) {
    if (const auto signature = sign(crash)) refiling.add(stack, crash, *signature);
  });
  Regrouped result{refiling.finish()};
  result.crashes = *db_.value<std::int64_t>("SELECT coalesce(sum(count), 0) FROM stacks");
  Parts departures;
  Parts arrivals;
  for (const Move& move : result.moves) {
    departures[move.from].push_back({move.to, move.to_signature, move.count});
    arrivals[move.to].push_back({move.from, move.from_signature, move.count});
  }
  result.splits = junctions(db_, departures, arrivals);
  result.merges = junctions(db_, arrivals, arrivals);
  transaction.commit();
  return result;
}

}  // namespace crashfold
