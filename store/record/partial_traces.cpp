#include "store/record/partial_traces.h"

#include "store/query/frame_search.h"
#include "store/record/occurrences.h"
#include "store/record/samples.h"

namespace crashfold::store {
namespace {

/// A log is soon read again, or never.
constexpr Id kRemembered = 10'000;
constexpr std::int64_t kMostNeighbours = 64;

/// How much later than its first line a part of a trace may begin, in the unit of openings.
std::int64_t reach_of(const Evidence& evidence) {
  return evidence.basis == Evidence::Basis::time ? 60 : 0;
}

Key first_key_at(std::int64_t opening) {
  Key key;
  key.put(0, 6, std::max<std::int64_t>(opening, 0));
  return key;
}

}  // namespace

void PartialTraces::remove_parts() {
  std::int64_t least = INT64_MAX;
  std::int64_t most = 0;
  for (const Occurrence& event : events_) {
    if (event.evidence.opening == 0) continue;
    least = std::min(least, event.evidence.opening);
    most = std::max(most, event.evidence.opening + reach_of(event.evidence));
  }
  if (most == 0) return;
  std::map<std::pair<std::int64_t, Id>, std::vector<Key>> parts;  // By opening and stack.
  auto rows =
      db_.query("SELECT opening, stack, key FROM partial_traces WHERE opening BETWEEN $1 AND $2",
                least, most);
  Key key;
  for (std::pair<std::int64_t, Id> place; rows.next(place.first, place.second, key);) {
    parts[place].push_back(key);
  }
  for (size_t event = 0; event < events_.size() && !parts.empty(); ++event) {
    const Evidence& evidence = events_[event].evidence;
    const auto end = parts.lower_bound({evidence.opening + reach_of(evidence) + 1, 0});
    for (auto part = parts.lower_bound({evidence.opening, 0}); part != end; ++part) {
      auto& [place, keys] = *part;
      if (keys.empty() || !is_part(place.second, event, true)) continue;
      StoredEvent stored;
      const auto own = std::ranges::find_if(
          keys, [&](const Key& k) { return is_of_same_run(event, k, stored); });
      if (own == keys.end()) continue;
      remove_occurrence(db_, *own);
      db_.run("DELETE FROM partial_traces WHERE opening = $1 AND key = $2", place.first, *own);
      replacements_.push_back({place.second, stacks_[events_[event].stack].key});
      keys.erase(own);
    }
  }
}

std::optional<StoredEvent> PartialTraces::find_whole(size_t event) {
  const Evidence& evidence = events_[event].evidence;
  std::vector<std::pair<Key, Id>> neighbours;
  auto rows = db_.query(
      "SELECT key, stack FROM occurrences WHERE key >= $1 AND key < $2 ORDER BY key DESC LIMIT $3",
      first_key_at(evidence.opening - reach_of(evidence)), first_key_at(evidence.opening + 1),
      kMostNeighbours);
  for (std::pair<Key, Id> row; rows.next(row.first, row.second);) neighbours.push_back(row);
  for (StoredEvent stored; const auto& [key, stack] : neighbours) {
    if (is_part(stack, event, false) && is_of_same_run(event, key, stored)) return stored;
  }
  return std::nullopt;
}

void PartialTraces::add(size_t event, Id stack) {
  latest_ = *db_.value<Id>(
      "INSERT INTO partial_traces (opening, key, stack) VALUES ($1, $2, $3) RETURNING id",
      events_[event].evidence.opening, readings_.key(event), stack);
}

void PartialTraces::finish() {
  if (latest_ > kRemembered)
    db_.run("DELETE FROM partial_traces WHERE id <= $1", latest_ - kRemembered);
  for (const auto& [part, whole] : replacements_) {
    const auto group =
        db_.value<std::string>("SELECT group_id FROM stacks WHERE id = $1 AND count = 0", part);
    if (!group) continue;
    if (const auto heir = db_.value<Id>("SELECT id FROM stacks WHERE key = $1", whole)) {
      db_.run(R"(INSERT INTO former_members (group_id, stack)
                 SELECT group_id, $2 FROM (SELECT group_id FROM former_members WHERE stack = $1
                                           UNION SELECT CAST($3 AS TEXT)) AS former WHERE true
                 ON CONFLICT DO NOTHING)",
              part, *heir, *group);
      db_.run(R"(INSERT INTO failed_gates (stack, step) SELECT $2, step FROM failed_gates
                 WHERE stack = $1 ON CONFLICT DO NOTHING)",
              part, *heir);
    }
    db_.run("DELETE FROM former_members WHERE stack = $1", part);
    db_.run("DELETE FROM partial_traces WHERE stack = $1", part);
    unindex_names(db_, part, names_in(symbolized_of(db_, part)));
    drop_stack(db_, part);
  }
}

bool PartialTraces::is_part(Id stored, size_t event, bool stored_is_part) {
  const std::uint32_t stack = events_[event].stack;
  const auto [known, unseen] = compared_.try_emplace({stored, stack, stored_is_part});
  if (unseen) {
    const Crash other = sample_of(db_, stored).received;
    const Crash& own = stacks_[stack].sample->received;
    known->second = stored_is_part ? is_part_of(other, own) : is_part_of(own, other);
  }
  return known->second;
}

bool PartialTraces::is_of_same_run(size_t event, const Key& stored, StoredEvent& found) {
  const Occurrence& own = events_[event];
  std::optional<std::int64_t> pid;
  std::optional<std::int64_t> rank;
  std::string host;
  if (!db_.query(R"(SELECT group_id, time, context, log, pid, rank, h.name FROM occurrences o
                      JOIN stacks s ON s.id = o.stack JOIN hosts h ON h.id = o.host WHERE o.key = $1)",
                 stored)
           .next(found.group, found.time, found.context, found.log, pid, rank, host)) {
    return false;
  }
  const auto agree = [](const auto& a, const auto& b) { return !a || !b || a == b; };
  return agree(pid, own.pid) && agree(rank, own.rank) &&
         (host.empty() || own.host.empty() || host == own.host) &&
         !readings_.is_from_elsewhere(event, found);
}

}  // namespace crashfold::store
