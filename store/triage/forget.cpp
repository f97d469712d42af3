#include <algorithm>
#include <map>
#include <set>

#include "proto/error.h"
#include "proto/json.h"
#include "proto/text.h"
#include "store/query/frame_search.h"
#include "store/query/queries.h"
#include "store/query/selection.h"
#include "store/query/similar.h"
#include "store/record/samples.h"
#include "store/store.h"
#include "store/triage/history.h"

namespace crashfold {
namespace {

using store::Connection;
using store::Hour;
using store::Id;

/// What a stack loses.
struct Loss {
  std::vector<Key> occurrences;
  std::set<std::pair<Hour, Id>> thinned_hours;        ///< Whose thinned crashes all go.
  std::map<std::pair<Hour, Id>, std::int64_t> hours;  ///< By hour and context, thinned or not.
  std::int64_t thinned = 0;

  [[nodiscard]] std::int64_t crashes() const { return std::ssize(occurrences) + thinned; }
};

struct Choice {
  std::map<Id, Loss> losses;
  std::set<Id> undecided_stacks;
  std::int64_t undecided = 0;
};

std::set<Id> chosen_contexts(Connection& db, const Forget& request) {
  auto rows = db.query(R"(SELECT id, tags FROM contexts
                          WHERE $1 IN ('', project) AND $2 IN ('', release) AND $3 IN ('', job))",
                       request.project, request.release, request.job);
  const auto wanted = from_json<Labels>(to_json(Labels{.tags = request.tags})).tags;  // As stored.
  std::set<Id> chosen;
  Id id = 0;
  for (std::string tags; rows.next(id, tags);) {
    if (std::ranges::includes(from_json<Labels>(tags).tags, wanted)) chosen.insert(id);
  }
  return chosen;
}

std::set<Id> chosen_stacks(Connection& db, const Forget& request) {
  std::set<Id> stacks;
  for (const std::string& prefix : request.groups) {
    const std::string id = store::full_id(db, prefix);
    if (const std::string current = store::current_id(db, id); current != id) {
      fail(
          "the crashes of {0} have moved, most of them to {1}, which may hold others too.\n"
          "  Look first, then name that group: crashfold show {0}",
          id, current);
    }
    for (const Id stack : store::stacks_in(db, id)) stacks.insert(stack);
  }
  return stacks;
}

Choice choose(Connection& db, const Forget& request) {
  const std::set<Id> stacks = chosen_stacks(db, request);
  const std::set<Id> contexts = chosen_contexts(db, request);
  const Time since = request.since.value_or(Time::min());
  const Time until = request.until.value_or(Time::max());
  Id stack = 0;
  Id context = 0;
  const auto is_chosen = [&] {
    return (request.groups.empty() || stacks.contains(stack)) && contexts.contains(context);
  };

  Choice choice;
  auto rows =
      db.query(R"(SELECT key, stack, context, time FROM occurrences WHERE time >= $1 AND time < $2
                            AND ($3 = '' OR host IN (SELECT id FROM hosts WHERE name = $3)))",
               since, until, request.host);
  Time time;
  for (Key key; rows.next(key, stack, context, time);) {
    if (!is_chosen()) continue;
    choice.losses[stack].occurrences.push_back(key);
    ++choice.losses[stack].hours[{store::hour_of(time), context}];
  }

  // Thinned crashes are those that an hour counts beyond its occurrences.
  auto hours = db.query(R"(
    SELECT stack, hour, context, sum(count), min(first_seen), max(last_seen) FROM (
      SELECT stack, hour, context, count, first_seen, last_seen FROM stack_hours
      UNION ALL SELECT stack, time / 3600, context, -1, time, time FROM occurrences) AS both_sides
    WHERE stack IN (SELECT id FROM stacks WHERE thinned > 0)
    GROUP BY 1, 2, 3 HAVING sum(count) > 0)");
  Totals thinned;
  for (Hour hour = 0;
       hours.next(stack, hour, context, thinned.count, thinned.first_seen, thinned.last_seen);) {
    if (!is_chosen() || thinned.last_seen < since || thinned.first_seen >= until) continue;
    if (request.host.empty() && thinned.first_seen >= since && thinned.last_seen < until) {
      choice.losses[stack].thinned += thinned.count;
      choice.losses[stack].thinned_hours.insert({hour, context});
      choice.losses[stack].hours[{hour, context}] += thinned.count;
    } else {
      choice.undecided += thinned.count;
      choice.undecided_stacks.insert(stack);
    }
  }
  return choice;
}

/// Leaves the stack's count at 0, for `recount`.
void take_away(Connection& db, Id stack, const Loss& loss) {
  db.run_each("DELETE FROM occurrences WHERE key = $1", loss.occurrences,
              [](const Key& key) { return store::arguments(key); });
  db.run_each(
      "UPDATE stack_hours SET count = count - $4 WHERE stack = $1 AND hour = $2 AND context = $3",
      loss.hours, [&](const auto& hour) {
        return store::arguments(stack, hour.first.first, hour.first.second, hour.second);
      });
  db.run("DELETE FROM stack_hours WHERE stack = $1 AND count = 0", stack);
  db.run("UPDATE stacks SET count = 0, thinned = thinned - $2 WHERE id = $1", stack, loss.thinned);
}

/// So that their logs can be ingested again. Fingerprints have no index by stack.
void drop_fingerprints(Connection& db, const std::map<Id, Loss>& losses) {
  if (std::ranges::none_of(losses, [](const auto& loss) { return loss.second.thinned > 0; }))
    return;
  std::vector<std::string> doomed;
  auto rows = db.query(R"(SELECT fingerprint, stack, hour, context FROM fingerprints
                          WHERE stack IN (SELECT id FROM stacks WHERE count = 0))");
  std::string print;
  for (std::int64_t stack = 0, hour = 0, context = 0; rows.next(print, stack, hour, context);) {
    if (losses.at(stack).thinned_hours.contains({hour, context})) doomed.push_back(print);
  }
  db.run_each("DELETE FROM fingerprints WHERE fingerprint = $1", doomed,
              [](const std::string& bytes) { return store::arguments(store::Blob{bytes}); });
}

/// Totals up the stacks whose count is 0. An hour that still has thinned crashes keeps its times.
void recount(Connection& db) {
  db.script(R"(
    DELETE FROM stack_hosts WHERE stack IN (SELECT id FROM stacks WHERE count = 0);
    INSERT INTO stack_hosts (stack, host, count, first_seen, last_seen)
      SELECT stack, host, count(*), min(time), max(time) FROM occurrences
      WHERE stack IN (SELECT id FROM stacks WHERE count = 0) GROUP BY 1, 2;
    UPDATE stack_hours AS h SET first_seen = o.first_seen, last_seen = o.last_seen
      FROM (SELECT stack, time / 3600 AS hour, context, count(*) AS count,
              min(time) AS first_seen, max(time) AS last_seen
            FROM occurrences WHERE stack IN (SELECT id FROM stacks WHERE count = 0)
            GROUP BY 1, 2, 3) AS o
      WHERE (h.stack, h.hour, h.context, h.count) = (o.stack, o.hour, o.context, o.count);
    UPDATE stacks SET (count, first_seen, last_seen) =
        (SELECT sum(h.count), min(h.first_seen), max(h.last_seen) FROM stack_hours h
         WHERE h.stack = stacks.id)
      WHERE count = 0 AND EXISTS (SELECT 1 FROM stack_hours WHERE stack = id);
    UPDATE stacks SET last_thinned = last_seen WHERE last_thinned > last_seen)");
}

/// Leaves what all the crashes of a stack have in common.
Crash impersonal(Crash crash) {
  std::string message;
  for (size_t at = 0; at < crash.message.size();) {
    if (is_digit(crash.message[at]) && (at == 0 || !is_word(crash.message[at - 1]))) {
      while (at < crash.message.size() && is_word(crash.message[at])) ++at;
      message += "…";
    } else {
      message += crash.message[at++];
    }
  }
  crash.message = message;
  crash.event = {};
  crash.text = crash.thread = "";
  crash.warnings.clear();
  std::erase_if(crash.other_stacks, std::not_fn(&Stack::is_call_path));
  return crash;
}

/// For a stack that stays, while the crash that is its sample may not.
/// With a `host`, only one from there.
void scrub_sample(Connection& db, Id stack, const std::string& host = "") {
  const auto [received, symbolized] = store::sample_of(db, stack);
  if (!host.empty() && received.event.host != host) return;
  if (db.value<bool>("SELECT 1 FROM occurrences WHERE key = $1", received.event.key)) return;
  store::replace_sample(db, stack, {impersonal(received), impersonal(symbolized)});
}

/// Removes all that no crash refers to any more. A merge by way of such a group goes past it.
void sweep(Connection& db) {
  store::sweep_names(db);
  db.run("DELETE FROM former_members WHERE stack NOT IN (SELECT id FROM stacks)");
  std::vector<std::string> dead;
  auto rows = db.query(R"(SELECT id FROM groups EXCEPT SELECT group_id FROM stacks
                          EXCEPT SELECT group_id FROM former_members)");
  for (std::string group; rows.next(group);) dead.push_back(group);
  for (const std::string& group : dead) {
    db.run("UPDATE merges SET target = $2 WHERE target = $1", group, store::merged_into(db, group));
    db.run("DELETE FROM merges WHERE $1 IN (source, target)", group);
    db.run("DELETE FROM groups WHERE id = $1", group);
  }
  db.script(R"(
    DELETE FROM splits WHERE home NOT IN (SELECT id FROM groups);
    DELETE FROM group_history WHERE group_id NOT IN (SELECT id FROM groups);
    DELETE FROM history WHERE id NOT IN (SELECT entry FROM group_history);
    DELETE FROM contexts WHERE id IN (SELECT id FROM contexts EXCEPT SELECT context FROM stack_hours);
    DELETE FROM hosts WHERE id IN (SELECT id FROM hosts EXCEPT SELECT host FROM stack_hosts);
    DELETE FROM partial_traces WHERE key NOT IN (SELECT key FROM occurrences);
    DELETE FROM logs WHERE id IN (SELECT id FROM logs EXCEPT SELECT log FROM occurrences
                                  EXCEPT SELECT log FROM fingerprints);
    DELETE FROM releases
      WHERE name NOT IN (SELECT release FROM contexts UNION SELECT fixed_in FROM groups))");
}

/// A group that regressed by a mistaken ingest is resolved again.
void reconsider(Connection& db, const std::string& group) {
  store::Standing standing = store::standing_of(db, group);
  const auto refutes = [&](Id stack) { return store::refutes_fix(db, standing, stack); };
  if (standing.status != "regressed" || std::ranges::any_of(store::stacks_in(db, group), refutes))
    return;
  standing.status = "resolved";
  store::set_standing(db, group, standing);
}

}  // namespace

Forgotten Store::forget(const Forget& request) {
  store::Transaction transaction(db_, request.dry_run ? store::Access::read : store::Access::write);
  const auto [doomed, undecided_stacks, undecided] = choose(db_, request);
  Forgotten result{.undecided = undecided};
  std::map<std::string, std::int64_t> losses;
  for (const auto& [stack, loss] : doomed) {
    losses[*db_.value<std::string>("SELECT group_id FROM stacks WHERE id = $1", stack)] +=
        loss.crashes();
    result.crashes += loss.crashes();
  }
  result.groups = std::ssize(losses);
  result.emptied = std::ranges::count_if(losses, [&](const auto& loss) {
    return db_.value<std::int64_t>("SELECT sum(count) FROM stacks WHERE group_id = $1",
                                   loss.first) == loss.second;
  });
  if (request.dry_run) return result;

  for (const auto& [stack, loss] : doomed) take_away(db_, stack, loss);
  drop_fingerprints(db_, doomed);
  recount(db_);
  for (const Id stack : undecided_stacks) scrub_sample(db_, stack, request.host);
  for (const auto& [stack, loss] : doomed) {
    const bool stays = *db_.value<bool>("SELECT count > 0 FROM stacks WHERE id = $1", stack);
    stays ? scrub_sample(db_, stack) : store::drop_stack(db_, stack);
  }
  for (const auto& [group, count] : losses) {
    // The entry doesn't say how they were chosen, since that may be the secret.
    store::add_entry(
        db_,
        {.who = request.who, .action = "forget", .group = group, .text = std::to_string(count)});
    reconsider(db_, group);
  }
  sweep(db_);
  transaction.commit();
  db_.engine().wipe();
  return result;
}

}  // namespace crashfold
