#include <algorithm>

#include "proto/json.h"
#include "store/query/similar.h"
#include "store/record/fingerprint.h"
#include "store/record/gates.h"
#include "store/record/occurrences.h"
#include "store/record/partial_traces.h"
#include "store/record/readings.h"
#include "store/record/releases.h"
#include "store/record/samples.h"
#include "store/record/twins.h"
#include "store/store.h"
#include "store/triage/history.h"

namespace crashfold {
namespace {

using store::Id;
using store::OccurrenceRow;

using store::StoredEvent;
using Positions = std::vector<std::uint32_t>;  // Of events.

constexpr const char* kIsStored = "SELECT 1 FROM occurrences WHERE key = $1";
constexpr const char* kInsertHost = "INSERT INTO hosts (name) VALUES ($1) RETURNING id";

std::string tags_of(const Event& event) {
  return to_json(Circumstances{event.tags, event.step, event.test});
}

/// Writes one batch. Stacks, contexts and hosts are each looked up once, and created only for an
/// occurrence that is new.
class Recorder {
 public:
  Recorder(store::Connection& db, std::span<const SignedStack> stacks, const Submit& request)
      : db_(db), stacks_(stacks), events_(request.occurrences), suggests_(request.suggest) {
    if (request.gate) gates_.emplace(db, *request.gate);
    for (const SignedStack& stack : stacks) find_stack(stack, stack_rows_.emplace_back());
  }

  std::vector<Filing> record() {
    partial_traces_.remove_parts();
    // A trace that plainly lacks a part comes last, since the whole may be in this batch too.
    std::array<Positions, 2> turns;
    for (std::uint32_t i = 0; i < events_.size(); ++i) {
      const Crash& crash = stacks_[events_[i].stack].sample->received;
      turns[crash.head_missing || crash.tail_missing ? 1 : 0].push_back(i);
    }
    store::Twins twins(db_, stacks_, events_);
    for (Positions& turn : turns) {
      std::erase_if(turn, [&](std::uint32_t i) {
        auto whole = twins.claim(i);
        if (!whole && events_[i].evidence.may_be_partial) whole = partial_traces_.find_whole(i);
        if (whole) file_repeat(i, *whole);
        return whole.has_value();
      });
      const Positions others = settle(insert(turn), true);
      settle(insert(others), false);
    }
    index_.flush();
    readings_.save();
    partial_traces_.finish();
    return std::move(filings_);
  }

 private:
  struct StackRow {
    Id id = 0;
    std::string group;
    store::Standing* standing = nullptr;
  };

  /// Stores the events whose keys are new, and returns the others.
  Positions insert(const Positions& events) {
    // In the order of their keys, a storm's rows go to few pages, and a repeat follows its first.
    std::vector<std::pair<Key, std::uint32_t>> by_key;
    by_key.reserve(events.size());
    for (const std::uint32_t i : events) by_key.emplace_back(readings_.key(i), i);
    std::ranges::sort(by_key);
    for (size_t at = 0; at < by_key.size(); ++at) {
      filings_[by_key[at].second].repeat = at > 0 && by_key[at].first == by_key[at - 1].first;
    }
    find_thinned(events);
    find_hosts(events);
    for (const std::uint32_t i : events) {
      if (!filings_[i].repeat) rows_[i] = row_for(i);
    }
    std::vector<OccurrenceRow*> candidates;
    for (const auto& [key, i] : by_key) {
      if (!filings_[i].repeat) candidates.push_back(&rows_[i]);
    }
    store::add_occurrences(db_, candidates);
    Positions known;
    for (const std::uint32_t i : events) rows_[i].is_added ? file(i) : known.push_back(i);
    return known;
  }

  /// Files the repeats among events whose keys are stored. Returns the rest, which have new keys.
  Positions settle(const Positions& events, bool may_differ) {
    Positions others;
    const auto stored = readings_.find(events);
    for (size_t at = 0; at < events.size(); ++at) {
      const std::uint32_t i = events[at];
      if (may_differ && readings_.tell_apart(i, stored[at].value(), filings_[i].assumed)) {
        others.push_back(i);
      } else {
        if (!may_differ) filings_[i].assumed = Assumed::nothing;
        file_repeat(i, stored[at].value());
      }
    }
    return others;
  }

  OccurrenceRow row_for(size_t i) {
    const Occurrence& event = events_[i];
    const Key& key = readings_.key(i);
    StackRow& stack = stack_rows_.at(event.stack);
    Id& context = context_id(event);
    Id& host = hosts_[event.host];
    std::optional<Id> log = readings_.log_of(i, false);
    if (stack.id == 0 || context == 0 || host == 0 || log == 0) {
      if (db_.value<bool>(kIsStored, key)) {
        filings_[i].repeat = true;
        return {};
      }
      if (context == 0) context = insert_context(event);
      if (host == 0) host = *db_.value<Id>(kInsertHost, event.host);
      if (log == 0) log = readings_.log_of(i, true);
      if (stack.id == 0 && insert_stack(i, stack)) open(stack.group, event, filings_[i]);
    }
    const bool has_evidence = event.evidence.basis != Evidence::Basis::unique;
    return {key,
            stack.id,
            event.time.value(),
            context,
            host,
            event.pid,
            event.rank,
            has_evidence ? std::optional<std::int64_t>(event.evidence.detail) : std::nullopt,
            log};
  }

  [[nodiscard]] bool is_secondary(const Occurrence& event) const {
    return stacks_[event.stack].sample->symbolized.secondary;
  }

  void open(const std::string& group, const Occurrence& event, Filing& filing) {
    filing.is_new = true;
    const bool is_news = !is_secondary(event);
    store::add_entry(db_, {.action = "new", .group = group, .text = event.release}, is_news);
    if (!suggests_ || !is_news) return;
    index_.flush();
    filing.similar = store::similar_to_group(db_, group);
    for (Similar& other : filing.similar) other.count = 0;  // The totals are yet to be written.
  }

  void file(size_t i) {
    const Occurrence& event = events_[i];
    Filing& filing = filings_[i];
    StackRow& stack = stack_rows_[event.stack];
    if (stack.standing == nullptr) stack.standing = &standing_of(stack.group);
    store::Standing& standing = *stack.standing;
    const Time time = event.time.value();
    note_release(event.release, time);
    if (standing.status == "resolved" && !is_secondary(event) &&
        store::refutes_fix(db_, standing, event.release, time)) {
      filing.regressed = true;
      standing.status = "regressed";
      store::set_standing(db_, stack.group, standing);
      store::add_entry(db_, {.action = "regressed", .group = stack.group, .text = event.release});
    }
    if (stacks_[event.stack].sample->received.dumped) {
      db_.run("INSERT INTO dumps (time, key, stack) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
              time, readings_.key(i), stack.id);
    }
    if (event.evidence.may_be_partial) partial_traces_.add(i, stack.id);
    if (gates_ && filing.is_new) gates_->add(stack.group, stack.id, event, readings_.key(i));
    filing.group = stack.group;
    describe(i, standing, event.release, time);
  }

  void file_repeat(size_t i, const StoredEvent& stored) {
    filings_[i].repeat = true;
    filings_[i].group = stored.group;
    describe(i, standing_of(stored.group), readings_.release_of(stored), stored.time);
  }

  void describe(size_t i, const store::Standing& standing, const std::string& release, Time time) {
    Filing& filing = filings_[i];
    filing.status = standing.status;
    if (readings_.key(i) != events_[i].key) filing.key = readings_.key(i);
    if (!gates_) return;
    filing.refutes_fix =
        standing.status == "regressed" && store::refutes_fix(db_, standing, release, time);
    filing.still_new = !filing.is_new && standing == store::Standing() &&
                       gates_->has(filing.group, events_[i], readings_.key(i));
  }

  store::Standing& standing_of(const std::string& group) {
    const auto [entry, unseen] = standings_.try_emplace(group);
    if (unseen) entry->second = store::standing_of(db_, group);
    return entry->second;
  }

  void note_release(const std::string& release, Time time) {
    const auto [entry, unseen] = releases_.try_emplace(release, time);
    if (!unseen && entry->second <= time) return;
    entry->second = time;
    store::note_release(db_, release, time);
  }

  void find_thinned(const Positions& events) {
    if (events.empty() || !db_.value<bool>("SELECT 1 FROM fingerprints LIMIT 1")) return;
    store::Fingerprint print({});
    db_.query_each(
        "SELECT 1 FROM fingerprints WHERE fingerprint = $1", events,
        [&](size_t i) {
          return store::arguments((print = store::Fingerprint(readings_.key(i))).blob());
        },
        [&](size_t i, store::Rows found) { filings_[i].repeat |= found.next(); });
  }

  Id& context_id(const Event& event) {
    key_.add(event.project).add(event.release).add(event.job).add(event.step).add(event.test);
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

  /// A storm names thousands. Those whose first occurrence here is new are created now.
  void find_hosts(const Positions& events) {
    Positions firsts;
    for (const std::uint32_t i : events) {
      if (!filings_[i].repeat && hosts_.try_emplace(events_[i].host).second) firsts.push_back(i);
    }
    const auto name = [&](size_t i) { return store::arguments(events_[i].host); };
    Positions unknown;
    db_.query_each("SELECT id FROM hosts WHERE name = $1", firsts, name,
                   [&](std::uint32_t i, store::Rows found) {
                     if (!found.next(hosts_[events_[i].host])) unknown.push_back(i);
                   });
    Positions wanted;
    db_.query_each(
        kIsStored, unknown, [&](size_t i) { return store::arguments(readings_.key(i)); },
        [&](std::uint32_t i, store::Rows found) {
          if (!found.next()) wanted.push_back(i);
        });
    db_.query_each(kInsertHost, wanted, name,
                   [&](size_t i, store::Rows added) { added.next(hosts_[events_[i].host]); });
  }

  bool find_stack(const SignedStack& stack, StackRow& row) {
    return db_.query("SELECT id, group_id FROM stacks WHERE key = $1", stack.key)
        .next(row.id, row.group);
  }

  /// Returns whether it opened a group.
  bool insert_stack(size_t i, StackRow& row) {
    const SignedStack& stack = stacks_[events_[i].stack];
    // A batch may hold one stack twice, when two senders' crashes differ only before symbolizing.
    if (find_stack(stack, row)) return false;
    const store::Placement placement = store::place(db_, stack.signature);
    row.group = placement.group;
    std::optional<Sample> renamed;
    if (readings_.key(i) != events_[i].key) {
      // `forget` knows a sample's crash by its key.
      Event& event = renamed.emplace(*stack.sample).received.event = events_[i];
      event.key = readings_.key(i);
      renamed->symbolized.event = event;
    }
    row.id = store::add_stack(db_, index_, stack.key, renamed ? *renamed : *stack.sample,
                              stack.signature, placement);
    return placement.opened;
  }

  store::Connection& db_;
  std::span<const SignedStack> stacks_;
  std::span<const Occurrence> events_;
  bool suggests_;
  store::IndexWriter index_{db_};
  store::Readings readings_{db_, events_};
  store::PartialTraces partial_traces_{db_, readings_, stacks_, events_};
  std::optional<store::FailedGates> gates_;
  std::vector<Filing> filings_{events_.size()};
  std::vector<OccurrenceRow> rows_{events_.size()};
  std::vector<StackRow> stack_rows_;
  KeyBuilder key_;
  std::unordered_map<Key, Id> contexts_;
  std::unordered_map<std::string, Id> hosts_;
  std::unordered_map<std::string, store::Standing> standings_;
  std::unordered_map<std::string, Time> releases_;  ///< The earliest time of each.
};

}  // namespace

std::vector<Filing> Store::record(std::span<const SignedStack> stacks, const Submit& request) {
  for (const Occurrence& event : request.occurrences) {
    if (event.stack >= stacks.size()) fail("an occurrence has no stack");
  }
  store::Transaction transaction(db_, store::Access::write);
  std::vector<Filing> filings = Recorder(db_, stacks, request).record();
  transaction.commit();
  return filings;
}

void Store::try_writing() {
  constexpr size_t kBatchBytes = 256 << 10;
  store::Transaction transaction(db_, store::Access::write);
  db_.run("INSERT INTO partial_traces (opening, key, stack) VALUES (0, $1, 0)",
          store::Blob{std::string(kBatchBytes, 'x')});
  db_.engine().flush();
  db_.run("DELETE FROM partial_traces WHERE opening = 0");
  transaction.commit();
}

}  // namespace crashfold
