#include "store/record/readings.h"

#include "store/record/fingerprint.h"

namespace crashfold::store {
namespace {

constexpr std::int64_t kNanoseconds = 1'000'000'000;

std::int64_t as_signed(std::uint64_t hash) { return static_cast<std::int64_t>(hash); }

/// Gives `read` each of `items` whose key is stored, and its event.
void find_each(Connection& db, const auto& items, const auto& key_of, const auto& read) {
  const auto read_row = [&](const auto& item, Rows row) {
    StoredEvent event;
    if (row.next(event.group, event.time, event.context, event.detail, event.log))
      read(item, std::move(event));
  };
  db.query_each(
      R"(SELECT group_id, time, context, detail, log
                   FROM occurrences o JOIN stacks s ON s.id = o.stack WHERE o.key = $1)",
      items, [&](const auto& item) { return arguments(key_of(item)); }, read_row);
  if (items.empty() || !db.value<bool>("SELECT 1 FROM fingerprints LIMIT 1")) return;
  Fingerprint print({});
  db.query_each(
      R"(SELECT group_id, hour * 3600, context, detail, log
                   FROM fingerprints JOIN stacks ON id = stack WHERE fingerprint = $1)",
      items,
      [&](const auto& item) { return arguments((print = Fingerprint(key_of(item))).blob()); },
      read_row);
}

}  // namespace

Readings::Readings(Connection& db, std::span<const Occurrence> events) : db_(db), events_(events) {
  std::vector<std::pair<const Key*, size_t>> formers;
  keys_.reserve(events.size());
  for (const Occurrence& event : events) {
    for (const Key& former : event.evidence.former_keys)
      formers.emplace_back(&former, keys_.size());
    keys_.push_back(event.key);
  }
  find_each(
      db, formers, [](const auto& former) -> const Key& { return *former.first; },
      [&](const auto& former, const StoredEvent&) { keys_[former.second] = *former.first; });
}

std::vector<std::optional<StoredEvent>> Readings::find(std::span<const std::uint32_t> events) {
  std::vector<std::optional<StoredEvent>> found(events.size());
  find_each(
      db_, events, [&](std::uint32_t event) -> const Key& { return keys_[event]; },
      [&](const std::uint32_t& event, StoredEvent&& stored) {
        found[&event - events.data()] = std::move(stored);
      });
  return found;
}

bool Readings::tell_apart(size_t event, const StoredEvent& stored, Assumed& assumed) {
  const Evidence::Basis basis = events_[event].evidence.basis;
  if (basis == Evidence::Basis::unique) return false;
  Key& key = keys_[event];
  const auto known = completed_.find(key);
  EventFacts first = known == completed_.end() ? facts_of(stored) : known->second;
  const EventFacts later = facts_of(event);
  // Release 0.1 kept nothing of a file but its time, as that of its crashes.
  if (!stored.detail && first.file.path == 0 &&
      later.file.modified / kNanoseconds == stored.time.time_since_epoch().count()) {
    first.file = later.file;
    completed_[key] = first;
  }
  const Distinction distinction = crashfold::tell_apart(key, basis, first, later);
  assumed = distinction.assumed;
  if (!distinction.key.empty()) {
    key = distinction.key;
    return true;
  }
  if (first.complete_from(later)) completed_[key] = first;
  return false;
}

bool Readings::is_from_elsewhere(size_t event, const StoredEvent& stored) {
  EventFacts later = facts_of(event);
  later.detail = 0;
  return !crashfold::tell_apart(keys_[event], events_[event].evidence.basis, facts_of(stored),
                                later)
              .key.empty();
}

void Readings::save() {
  for (const auto& [key, facts] : std::exchange(completed_, {})) {
    const Id log = facts.file.path == 0 ? 0 : find_log(facts, true);
    if (db_.run("UPDATE occurrences SET detail = $2, log = nullif($3, 0) WHERE key = $1", key,
                facts.detail, log) == 0) {
      db_.run("UPDATE fingerprints SET detail = $2, log = nullif($3, 0) WHERE fingerprint = $1",
              Fingerprint(key).blob(), facts.detail, log);
    }
  }
}

std::optional<Id> Readings::log_of(size_t event, bool creates) {
  if (events_[event].evidence.file.path == 0) return std::nullopt;
  return find_log(facts_of(event), creates);
}

/// A file that is stored keeps the name and the labels that it had then.
EventFacts Readings::facts_of(size_t event) {
  EventFacts facts = EventFacts::of(events_[event]);
  if (facts.file.path == 0) return facts;
  const auto [known, unseen] = known_files_.try_emplace({facts.file.inode, facts.file.modified});
  if (unseen) {
    known->second = db_.value<Id>(
        "SELECT id FROM logs WHERE inode = $1 AND modified = $2 AND size = $3 ORDER BY id LIMIT 1",
        as_signed(facts.file.inode), facts.file.modified, facts.file.size);
  }
  if (!known->second) return facts;
  return facts_of({.detail = facts.detail, .log = known->second});
}

EventFacts Readings::facts_of(const StoredEvent& stored) {
  EventFacts facts;
  if (stored.log) {
    const auto [log, unseen] = logs_.try_emplace(*stored.log);
    auto& [detail, job, release, file] = log->second;
    if (unseen) {
      db_.query(
             "SELECT path, series, inode, modified, size, names_job, job, release FROM logs WHERE "
             "id = $1",
             *stored.log)
          .next(file.path, file.series, file.inode, file.modified, file.size, file.names_job, job,
                release);
    }
    facts = log->second;
  } else {
    facts = EventFacts::of(labels_of(stored.context));
  }
  facts.detail = static_cast<std::uint32_t>(stored.detail.value_or(0));
  return facts;
}

const Event& Readings::labels_of(Id context) {
  const auto [labels, unseen] = contexts_.try_emplace(context);
  if (unseen) {
    db_.query("SELECT job, release FROM contexts WHERE id = $1", context)
        .next(labels->second.job, labels->second.release);
  }
  return labels->second;
}

Id Readings::find_log(const EventFacts& facts, bool creates) {
  const LogFile& file = facts.file;
  const auto run = [&](const char* sql) {
    return db_
        .value<Id>(sql, as_signed(file.inode), file.modified, as_signed(file.path),
                   as_signed(file.series), file.size, as_signed(facts.job),
                   as_signed(facts.release), file.names_job)
        .value_or(0);
  };
  KeyBuilder all;
  all.add(file.inode).add(file.modified).add(file.path).add(facts.job).add(facts.release);
  const auto [id, unseen] = log_ids_.try_emplace(all.take());
  if (unseen) {
    id->second = run(R"(SELECT id FROM logs WHERE inode = $1 AND modified = $2
                          AND (path, series, size, job, release, names_job) = ($3, $4, $5, $6, $7, $8))");
  }
  if (id->second == 0 && creates) {
    id->second =
        run(R"(INSERT INTO logs (inode, modified, path, series, size, job, release, names_job)
                        VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id)");
  }
  return id->second;
}

}  // namespace crashfold::store
