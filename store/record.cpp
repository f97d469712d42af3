#include <algorithm>
#include <map>

#include "proto/json.h"
#include "store/history.h"
#include "store/releases.h"
#include "store/similar.h"
#include "store/store.h"

namespace crashfold {
namespace {

using store::Id;

/// Writes one batch. Stacks, contexts and hosts are each looked up once, and created only for an
/// occurrence that is new; totals are added up in memory and written at the end.
class Recorder {
 public:
  Recorder(store::Connection& db, std::span<const SignedStack> stacks) : db_(db), stacks_(stacks) {
    for (const SignedStack& stack : stacks) {
      StackRow& row = stack_rows_.emplace_back();
      db_.query("SELECT id, group_id FROM stacks WHERE key = $1", stack.key)
          .next(row.id, row.group);
    }
  }

  Filing add(const Occurrence& event) {
    StackRow& stack = stack_rows_.at(event.stack);
    Id& context = context_id(event);
    Id& host = host_id(event.host);
    bool is_new = false;
    if (stack.id == 0 || context == 0 || host == 0) {
      if (auto group = stored_group(event.key)) return repeat_in(*group);
      if (stack.id == 0) is_new = insert_stack(stacks_[event.stack], stack);
      if (context == 0) context = insert_context(event);
      if (host == 0) host = insert_host(event.host);
    }
    const Time time = event.time.value();
    if (db_.run("INSERT INTO occurrences (key, stack, time, context, host, pid, rank)"
                " VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
                event.key, stack.id, time, context, host, event.pid, event.rank) == 0) {
      return repeat_in(stored_group(event.key).value());
    }
    const Totals one{1, time, time};
    stack.added.add(one);
    origins_[{stack.id, context, host}].add(one);
    ++hours_[{floor<std::chrono::hours>(time).time_since_epoch().count(), stack.id, context}];
    note_release(event.release, time);
    if (is_new)
      store::add_entry(db_, {.action = "new", .group = stack.group, .text = event.release});
    store::Standing& standing = standing_of(stack.group);
    const bool regresses =
        standing.status == "resolved" && store::refutes_fix(db_, standing, event.release, time);
    if (regresses) {
      standing.status = "regressed";
      store::set_standing(db_, stack.group, standing);
      store::add_entry(db_, {.action = "regressed", .group = stack.group, .text = event.release});
    }
    return {
        .group = stack.group, .is_new = is_new, .regressed = regresses, .status = standing.status};
  }

  void write_totals() {
    for (const auto& [id, group, added] : stack_rows_) {
      if (added.count == 0) continue;
      db_.run(R"(UPDATE stacks SET count = count + $2,
                   first_seen = CASE WHEN count = 0 OR $3 < first_seen THEN $3 ELSE first_seen END,
                   last_seen = CASE WHEN count = 0 OR $4 > last_seen THEN $4 ELSE last_seen END
                 WHERE id = $1)",
              id, added.count, added.first_seen, added.last_seen);
    }
    for (const auto& [ids, added] : origins_) {
      db_.run(R"(INSERT INTO stack_origins AS o (stack, context, host, count, first_seen, last_seen)
                 VALUES ($1, $2, $3, $4, $5, $6)
                 ON CONFLICT (stack, context, host) DO UPDATE SET count = o.count + $4,
                   first_seen = CASE WHEN $5 < o.first_seen THEN $5 ELSE o.first_seen END,
                   last_seen = CASE WHEN $6 > o.last_seen THEN $6 ELSE o.last_seen END)",
              ids[0], ids[1], ids[2], added.count, added.first_seen, added.last_seen);
    }
    for (const auto& [ids, count] : hours_) {
      db_.run(R"(INSERT INTO stack_hours AS h (hour, stack, context, count) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (hour, stack, context) DO UPDATE SET count = h.count + $4)",
              ids[0], ids[1], ids[2], count);
    }
  }

 private:
  struct StackRow {
    Id id = 0;
    std::string group;
    Totals added;
  };

  static std::string tags_of(const Event& event) { return to_json(Labels{.tags = event.tags}); }

  store::Standing& standing_of(const std::string& group) {
    const auto [entry, unseen] = standings_.try_emplace(group);
    if (unseen) entry->second = store::standing_of(db_, group);
    return entry->second;
  }

  Filing repeat_in(const std::string& group) {
    return {.group = group, .repeat = true, .status = standing_of(group).status};
  }

  void note_release(const std::string& release, Time time) {
    const auto [entry, unseen] = releases_.try_emplace(release, time);
    if (!unseen && entry->second <= time) return;
    entry->second = time;
    store::note_release(db_, release, time);
  }

  std::optional<std::string> stored_group(const Key& event) {
    return db_.value<std::string>(
        "SELECT group_id FROM occurrences o JOIN stacks s ON s.id = o.stack WHERE o.key = $1",
        event);
  }

  Id& context_id(const Event& event) {
    key_.add(event.project).add(event.release).add(event.job);
    for (const auto& [name, value] : event.tags) key_.add(name).add(value);
    const auto [entry, unseen] = contexts_.try_emplace(key_.take());
    if (unseen) {
      db_.query("SELECT id FROM contexts WHERE (project, release, job, tags) = ($1, $2, $3, $4)",
                event.project, event.release, event.job, tags_of(event))
          .next(entry->second);
    }
    return entry->second;
  }

  Id insert_context(const Event& event) {
    return *db_.value<Id>(
        "INSERT INTO contexts (project, release, job, tags) VALUES ($1, $2, $3, $4) RETURNING id",
        event.project, event.release, event.job, tags_of(event));
  }

  Id& host_id(const std::string& name) {
    const auto [entry, unseen] = hosts_.try_emplace(name);
    if (unseen) db_.query("SELECT id FROM hosts WHERE name = $1", name).next(entry->second);
    return entry->second;
  }

  Id insert_host(const std::string& name) {
    return *db_.value<Id>("INSERT INTO hosts (name) VALUES ($1) RETURNING id", name);
  }

  /// Returns whether it opened a group.
  bool insert_stack(const SignedStack& stack, StackRow& row) {
    // A batch may hold one stack twice, when two senders' crashes differ only before symbolizing.
    if (db_.query("SELECT id, group_id FROM stacks WHERE key = $1", stack.key)
            .next(row.id, row.group))
      return false;
    const store::Placement placement = store::place(db_, stack.signature);
    row.group = placement.group;
    row.id = *db_.value<Id>("INSERT INTO stacks (key, group_id) VALUES ($1, $2) RETURNING id",
                            stack.key, row.group);
    store::set_home(db_, row.id, placement);
    db_.run("INSERT INTO samples (stack, received) VALUES ($1, $2)", row.id,
            to_json(stack.sample->received));
    store::describe(db_, row.id, stack.sample->symbolized, stack.signature);
    return placement.opened;
  }

  store::Connection& db_;
  std::span<const SignedStack> stacks_;
  std::vector<StackRow> stack_rows_;
  KeyBuilder key_;
  std::unordered_map<Key, Id> contexts_;
  std::unordered_map<std::string, Id> hosts_;
  std::unordered_map<std::string, store::Standing> standings_;
  std::unordered_map<std::string, Time> releases_;   ///< The earliest time of each.
  std::map<std::array<Id, 3>, Totals> origins_;      ///< By stack, context and host.
  std::map<std::array<Id, 3>, std::int64_t> hours_;  ///< By hour, stack and context.
};

}  // namespace

std::vector<Filing> Store::record(std::span<const SignedStack> stacks,
                                  std::span<const Occurrence> occurrences, bool suggest) {
  store::Transaction transaction(db_, store::Access::write);
  Recorder recorder(db_, stacks);
  std::vector<Filing> filings;
  filings.reserve(occurrences.size());
  for (const Occurrence& occurrence : occurrences) {
    Filing& filing = filings.emplace_back(recorder.add(occurrence));
    if (!suggest || !filing.is_new) continue;
    filing.similar = store::similar_to_group(db_, filing.group);
    for (Similar& other : filing.similar) other.count = 0;  // The totals are yet to be written.
  }
  recorder.write_totals();
  transaction.commit();
  return filings;
}

}  // namespace crashfold
