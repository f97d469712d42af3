#include "store/upkeep/check.h"

#include "proto/error.h"
#include "proto/json.h"
#include "store/query/frame_search.h"
#include "store/record/samples.h"
#include "store/store.h"

namespace crashfold::store {
namespace {

/// Its SQL finds what breaks it.
struct Invariant {
  const char* offenders;
  const char* sql;
};

#define CRASHFOLD_REFERENCE(table, column, target)                          \
  Invariant {                                                               \
    "missing " #target " that " #table " refers to",                        \
        "SELECT " #column " FROM " #table " EXCEPT SELECT id FROM " #target \
  }

constexpr Invariant kInvariants[] = {
    {"stacks whose totals differ from their hours'", R"(
      SELECT id FROM stacks s LEFT JOIN (
          SELECT stack, sum(count) AS count, min(first_seen) AS first_seen, max(last_seen) AS last_seen
          FROM stack_hours GROUP BY stack) AS h ON stack = id
      WHERE stack IS NULL
        OR (s.count, s.first_seen, s.last_seen) <> (h.count, h.first_seen, h.last_seen))"},
    {"stacks whose counts differ from their occurrences", R"(
      SELECT stack FROM (SELECT stack, count(*) AS count FROM occurrences GROUP BY stack
                         UNION ALL SELECT id, thinned - count FROM stacks) AS both_sides
      GROUP BY stack HAVING sum(count) <> 0)"},
    {"stacks whose counts by hour leave out occurrences", R"(
      SELECT DISTINCT stack FROM (
          SELECT stack, time / 3600 AS hour, context, 1 AS count FROM occurrences
          UNION ALL SELECT stack, hour, context, -count FROM stack_hours) AS both_sides
      GROUP BY stack, hour, context HAVING sum(count) > 0)"},
    {"stacks whose counts by host differ from their occurrences", R"(
      SELECT DISTINCT stack FROM (SELECT stack, host, 1 AS count FROM occurrences
                                  UNION ALL SELECT stack, host, -count FROM stack_hosts) AS both_sides
      GROUP BY stack, host HAVING sum(count) <> 0)"},
    {"stacks whose thinned crashes lack fingerprints, and could count again", R"(
      SELECT stack FROM (SELECT stack, count(*) AS count FROM fingerprints GROUP BY stack
                         UNION ALL SELECT id, -thinned FROM stacks) AS both_sides
      GROUP BY stack HAVING sum(count) < 0)"},
    {"terms whose counts differ from their postings", R"(
      SELECT term FROM (SELECT term, count(*) AS count FROM postings GROUP BY term
                        UNION ALL SELECT term, -stacks FROM terms) AS both_sides
      GROUP BY term HAVING sum(count) <> 0)"},
    CRASHFOLD_REFERENCE(stacks, group_id, groups),
    CRASHFOLD_REFERENCE(former_members, group_id, groups),
    CRASHFOLD_REFERENCE(group_history, group_id, groups),
    CRASHFOLD_REFERENCE(merges, source, groups),
    CRASHFOLD_REFERENCE(merges, target, groups),
    CRASHFOLD_REFERENCE(splits, home, groups),
    CRASHFOLD_REFERENCE(outbox, group_id, groups),
    CRASHFOLD_REFERENCE(group_history, entry, history),
    CRASHFOLD_REFERENCE(outbox, entry, history),
    CRASHFOLD_REFERENCE(stack_hours, context, contexts),
    CRASHFOLD_REFERENCE(stack_hosts, host, hosts),
    CRASHFOLD_REFERENCE(name_stacks, name, names),
    CRASHFOLD_REFERENCE(name_grams, name, names),
    CRASHFOLD_REFERENCE(samples, stack, stacks),
    CRASHFOLD_REFERENCE(packed_samples, stack, stacks),
    CRASHFOLD_REFERENCE(stack_hours, stack, stacks),
    CRASHFOLD_REFERENCE(stack_modules, stack, stacks),
    CRASHFOLD_REFERENCE(former_members, stack, stacks),
    CRASHFOLD_REFERENCE(fingerprints, stack, stacks),
    CRASHFOLD_REFERENCE(name_stacks, stack, stacks),
    CRASHFOLD_REFERENCE(outlines, stack, stacks),
    CRASHFOLD_REFERENCE(partial_traces, stack, stacks),
    CRASHFOLD_REFERENCE(failed_gates, stack, stacks),
    CRASHFOLD_REFERENCE(postings, stack, stacks),
};

/// Counts offenders, and names the first few.
class Offenders {
 public:
  void add(std::string_view name) {
    constexpr int kNamed = 5;
    if (++count_ <= kNamed) (names_ += count_ == 1 ? "" : ", ") += name;
    if (count_ == kNamed + 1) names_ += ", …";
  }

  void report(std::string_view what, std::vector<std::string>& problems) const {
    if (count_ > 0) problems.push_back(fmt::format("{}: {} ({})", what, count_, names_));
  }

 private:
  std::int64_t count_ = 0;
  std::string names_;
};

void check_samples(Connection& db, std::vector<std::string>& problems) {
  Offenders unreadable;
  auto rows =
      db.query("SELECT id, group_id, signature FROM stacks LEFT JOIN samples ON stack = id");
  std::string group;
  std::string signature;
  for (Id stack = 0; rows.next(stack, group, signature);) {
    try {
      from_json<Signature>(signature);
      sample_of(db, stack);
    } catch (const Error&) {
      unreadable.add(fmt::format("{} in group {}", stack, group));
    }
  }
  unreadable.report("stacks whose samples can't be read", problems);
}

/// A long text lies on pages of its own, which hold nothing that the engine could check.
void check_texts(Connection& db, std::vector<std::string>& problems) {
  StoredRules rules;
  std::int64_t revision = 0;
  const bool has_rules =
      db.query("SELECT revision, version, built_in, user_rules, user_origin, learnt FROM rules")
          .next(revision, rules.version, rules.built_in, rules.user, rules.user_origin,
                rules.learnt);
  if (has_rules && revision != rules.revision()) {
    problems.emplace_back(
        "the grouping rules aren't what was stored. To replace them: crashfold regroup");
  }
  Offenders names;
  auto rows = db.query("SELECT id, hash, text FROM names");
  std::string text;
  for (std::int64_t id = 0, hash = 0; rows.next(id, hash, text);) {
    if (hash != name_hash(text)) names.add(std::to_string(id));
  }
  names.report("frames' names that aren't what was stored", problems);
}

}  // namespace

std::vector<std::string> problems_of(Connection& db) {
  const Transaction moment(db, Access::read);
  std::vector<std::string> problems = db.engine().damage();
  if (!problems.empty()) return problems;  // Any query may then fail, or lie.
  for (const auto& [what, sql] : kInvariants) {
    Offenders offenders;
    auto rows = db.query(sql);
    for (std::string name; rows.next(name);) offenders.add(name);
    offenders.report(what, problems);
  }
  check_samples(db, problems);
  check_texts(db, problems);
  return problems;
}

}  // namespace crashfold::store
