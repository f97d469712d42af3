#include "store/record/twins.h"

#include <endian.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "correlate/same_death.h"
#include "store/query/selection.h"

namespace crashfold::store {
namespace {

/// A log's time may be that of its last line, or lack its zone.
constexpr std::chrono::hours kLongestJob{48};
constexpr std::chrono::hours kWidestZone{14};

#define CRASHFOLD_CANDIDATES                                                                       \
  "SELECT o.key, o.time, o.pid, o.rank, h.name, c.id, c.job, s.group_id, s.origin, m.signal"       \
  " FROM occurrences o CROSS JOIN stacks s CROSS JOIN samples m CROSS JOIN contexts c CROSS JOIN " \
  "hosts h CROSS JOIN groups g"                                                                    \
  " WHERE s.id = o.stack AND m.stack = s.id AND c.id = o.context AND h.id = o.host"                \
  " AND g.id = s.group_id AND g.kind NOT IN ('non-fatal', 'hang') AND "

/// The key of what is caught begins with its time.
Key first_key_at(Time time) {
  Key key;
  const std::uint64_t nanoseconds =
      htobe64(std::max<std::int64_t>(std::chrono::nanoseconds(time.time_since_epoch()).count(), 0));
  std::memcpy(key.bytes.data(), &nanoseconds, sizeof nanoseconds);
  return key;
}

bool names_process(const Event& event) { return event.rank || event.pid; }

}  // namespace

Twins::Twins(Connection& db, std::span<const SignedStack> stacks,
             std::span<const Occurrence> events)
    : db_(db), stacks_(stacks), events_(events) {
  Totals all;
  Totals uncaught;
  std::set<std::string_view> jobs;
  for (const Occurrence& event : events) {
    if (!names_process(event)) continue;
    const Time time = std::clamp(event.time.value(), Time(), now() + kLongestJob);
    const Origin origin = origin_of(stacks[event.stack].sample->received);
    all.add({1, time, time});
    if (origin != Origin::caught) uncaught.add({1, time, time});
    if (origin != Origin::printed && !event.job.empty() &&
        (jobs.empty() || *jobs.rbegin() != event.job))
      jobs.insert(event.job);
  }
  if (all.count == 0) return;
  if (uncaught.count > 0)
    find_caught(uncaught.first_seen - kLongestJob, uncaught.last_seen + kWidestZone);
  for (const std::string_view job : jobs) find_printed(std::string(job));
  take(db_.query(CRASHFOLD_CANDIDATES
                 "o.key IN (SELECT key FROM dumps WHERE time BETWEEN $1 AND $2)",
                 all.first_seen - kLongestJob, all.last_seen + kWidestZone));
}

void Twins::find_caught(Time first, Time last) {
  const auto any = db_.value<bool>(
      "SELECT 1 FROM stack_hours JOIN stacks ON id = stack WHERE hour BETWEEN $1 AND $2 AND "
      "origin = 0 LIMIT 1",
      hour_of(first), hour_of(last));
  if (any)
    take(db_.query(CRASHFOLD_CANDIDATES "o.key BETWEEN $1 AND $2 AND s.origin = 0",
                   first_key_at(std::max(first, Time())), first_key_at(last)));
}

/// This reads all occurrences, but a job's log is seldom stored before its records.
void Twins::find_printed(const std::string& job) {
  const auto any = db_.value<bool>(R"(SELECT 1 FROM stack_hours JOIN stacks s ON s.id = stack
      WHERE origin = 1 AND context IN (SELECT id FROM contexts WHERE job = $1) AND hour >= $2 LIMIT 1)",
                                   job, hour_of(events_.front().time.value() - kWidestZone));
  if (any)
    take(db_.query(CRASHFOLD_CANDIDATES
                   "o.context IN (SELECT id FROM contexts WHERE job = $1) AND s.origin = 1",
                   job));
}

void Twins::take(Rows rows) {
  for (Candidate row;
       rows.next(row.event.key, row.stored.time, row.event.pid, row.event.rank, row.event.host,
                 row.stored.context, row.event.job, row.stored.group, row.origin, row.signal);) {
    row.event.time = row.stored.time;
    Candidate& kept = candidates_.emplace_back(row);
    if (row.event.pid) by_pid_.emplace(*row.event.pid, &kept);
    if (row.event.rank) by_rank_.emplace(*row.event.rank, &kept);
  }
}

std::optional<StoredEvent> Twins::claim(size_t event) {
  if (candidates_.empty()) return std::nullopt;
  const Occurrence& ours = events_[event];
  const Crash& crash = stacks_[ours.stack].sample->received;
  const auto origin = static_cast<int>(origin_of(crash));
  if (crash.handled || crash.fault == "hang" || crash.fault == "non-fatal") return std::nullopt;
  for (const auto& [index, number] :
       {std::pair(&by_pid_, ours.pid), std::pair(&by_rank_, ours.rank)}) {
    if (!number) continue;
    for (auto [at, end] = index->equal_range(*number); at != end; ++at) {
      Candidate& other = *at->second;
      if (other.origin == origin || (other.claimed_by >> origin & 1) != 0) continue;
      const Account own{ours, crash.signal, crash.language() == Language::native};
      const Account theirs{other.event, other.signal, true};
      if (!(origin_of(crash) == Origin::printed ? is_same_death(theirs, own)
                                                : is_same_death(own, theirs)))
        continue;
      other.claimed_by |= 1U << origin;
      return other.stored;
    }
  }
  return std::nullopt;
}

}  // namespace crashfold::store
