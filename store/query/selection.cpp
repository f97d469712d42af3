#include "store/query/selection.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <unordered_map>

#include "proto/error.h"
#include "proto/json.h"
#include "proto/text.h"
#include "store/query/frame_search.h"
#include "store/record/releases.h"

namespace crashfold::store {
namespace {

using IdSet = std::unordered_set<Id>;
using Texts = std::vector<std::string>;

bool has(const Ids& ids, Id id) { return !ids || ids->contains(id); }

bool allows(const Texts& wanted, const std::string& value) {
  return wanted.empty() || std::ranges::count(wanted, value) > 0;
}

void narrow(Ids& ids, IdSet found) {
  std::erase_if(found, [&](Id id) { return !has(ids, id); });
  ids = std::move(found);
}

/// The ids that `sql` finds for any of `values`.
IdSet find_any(Connection& db, const char* sql, std::span<const std::string> values) {
  IdSet found;
  for (const std::string& value : values) {
    auto rows = db.query(sql, value);
    for (Id id = 0; rows.next(id);) found.insert(id);
  }
  return found;
}

bool fits(const std::string& json, const Texts& wanted, const Filter& filter) {
  if (wanted.empty() && filter.steps.empty() && filter.tests.empty()) return true;
  const auto circumstances = from_json<Circumstances>(json);
  const auto& tags = circumstances.tags;
  const auto names_test = [&](const std::string& part) {
    return contains(circumstances.test, part);
  };
  return allows(filter.steps, circumstances.step) &&
         (filter.tests.empty() || std::ranges::any_of(filter.tests, names_test)) &&
         std::ranges::all_of(wanted, [&](const std::string& tag) {
           const size_t equals = tag.find('=');
           const auto found = tags.find(tag.substr(0, equals));
           return found != tags.end() &&
                  (equals == std::string::npos || found->second == tag.substr(equals + 1));
         });
}

Ids find_contexts(Connection& db, const Filter& filter) {
  if (filter.projects.empty() && filter.releases.empty() && filter.jobs.empty() &&
      filter.tags.empty() && filter.new_in.empty() && filter.steps.empty() &&
      filter.tests.empty()) {
    return std::nullopt;
  }
  Texts wanted_tags = filter.tags;
  for (std::string& tag : wanted_tags) tag = valid_utf8(tag);  // As stored.
  IdSet found;
  auto rows = db.query("SELECT id, project, release, job, tags FROM contexts");
  std::string project, release, job, tags;
  for (Id id = 0; rows.next(id, project, release, job, tags);) {
    if (allows(filter.projects, project) && allows(filter.releases, release) &&
        (filter.new_in.empty() || filter.new_in == release) && allows(filter.jobs, job) &&
        fits(tags, wanted_tags, filter)) {
      found.insert(id);
    }
  }
  return found;
}

/// The stacks of the groups that no release before `filter.new_in` has, in the filter's projects.
IdSet find_new_stacks(Connection& db, const Filter& filter) {
  if (!db.value<bool>("SELECT 1 FROM contexts WHERE release = $1", filter.new_in)) {
    fail("no stored crash is from release \"{}\". Crashes get theirs from: ingest --release NAME",
         filter.new_in);
  }
  IdSet earlier;
  auto contexts = db.query("SELECT id, project, release FROM contexts WHERE release <> ''");
  std::string project, release;
  for (Id id = 0; contexts.next(id, project, release);) {
    if (allows(filter.projects, project) && is_before(db, release, filter.new_in)) {
      earlier.insert(id);
    }
  }
  std::unordered_set<std::string> old_groups;
  auto hours = db.query("SELECT context, group_id FROM stack_hours JOIN stacks ON id = stack");
  std::string group;
  for (Id context = 0; hours.next(context, group);) {
    if (earlier.contains(context)) old_groups.insert(group);
  }
  IdSet found;
  auto stacks = db.query("SELECT id, group_id FROM stacks");
  for (Id id = 0; stacks.next(id, group);) {
    if (!old_groups.contains(group)) found.insert(id);
  }
  return found;
}

void check_statuses(const Texts& statuses) {
  constexpr std::array<std::string_view, 4> kStatuses{"open", "resolved", "ignored", "regressed"};
  for (const std::string& status : statuses) {
    if (std::ranges::count(kStatuses, status) == 0) {
      fail("\"{}\" is not a status. Choose from: {}", status, fmt::join(kStatuses, ", "));
    }
  }
}

Texts signal_names(const Texts& signals) {
  Texts names;
  for (const std::string& given : signals) {
    std::string name = upper_case(given);
    if (!name.starts_with("SIG")) name.insert(0, "SIG");
    int number = static_cast<int>(parse_number<std::uint8_t>(given).value_or(0));
    for (int known = 1; known < NSIG; ++known) {
      if (signal_name(known) == name) number = known;
    }
    if (signal_name(number).empty()) fail("\"{}\" is not a signal, such as SIGSEGV or 11", given);
    names.push_back(signal_name(number));
  }
  return names;
}

IdSet stacks_with_word(Connection& db, const std::string& word) {
  IdSet found = stacks_naming(db, word);
  const Texts lower{valid_utf8(lower_case(word))};
  found.merge(find_any(db, "SELECT stack FROM samples WHERE replace(said, $1, '') <> said", lower));
  constexpr size_t kShortestId = 4;
  if (word.size() >= kShortestId && std::ranges::all_of(word, is_hex))
    found.merge(find_any(db, "SELECT id FROM stacks WHERE group_id LIKE $1 || '%'", lower));
  const size_t colon = word.rfind(':');
  const auto line =
      colon == std::string::npos ? std::nullopt : parse_number(word.substr(colon + 1));
  if (!line) return found;
  for (const Id stack : stacks_naming(db, word.substr(0, colon))) {
    const auto json =
        db.value<std::string>("SELECT signature FROM samples WHERE stack = $1", stack);
    const Place culprit = from_json<Signature>(json.value_or("{}")).culprit;
    if (lower_case(fmt::format("{}:{}", culprit.file, culprit.line)).ends_with(lower.front()))
      found.insert(stack);
  }
  return found;
}

Ids find_stacks(Connection& db, const Filter& filter) {
  check_statuses(filter.statuses);
  Texts modules;
  for (const std::string& module : filter.modules) modules.emplace_back(file_name(module));
  Texts programs;
  for (const std::string& program : filter.programs) programs.emplace_back(file_name(program));
  Texts builds;
  for (const std::string& build : filter.builds) {
    if (build.empty() || !std::ranges::all_of(build, is_hex))
      fail("\"{}\" is not a build id, which is in hex digits", build);
    builds.push_back(fmt::format("% {}%", lower_case(build.substr(0, kBuildDigits))));
  }
  const std::array<std::pair<const char*, Texts>, 6> alternatives{{
      {"SELECT id FROM stacks WHERE owner = $1", filter.users},
      {"SELECT stack FROM samples WHERE program = $1", programs},
      {"SELECT stack FROM samples WHERE builds LIKE $1", builds},
      {"SELECT s.id FROM groups g JOIN stacks s ON s.group_id = g.id WHERE g.status = $1",
       filter.statuses},
      {"SELECT stack FROM samples WHERE signal = $1", signal_names(filter.signals)},
      // The name itself, or with a suffix that starts with '-' or '.', which sort just before '/'.
      {"SELECT stack FROM stack_modules WHERE name = $1 OR (name >= $1 || '-' AND name < $1 || "
       "'/')",
       modules},
  }};
  Ids stacks;
  for (const auto& [sql, values] : alternatives) {
    if (!values.empty()) narrow(stacks, find_any(db, sql, values));
  }
  for (const std::string& part : filter.frames) {
    if (!part.empty()) narrow(stacks, stacks_naming(db, part));
  }
  for (const std::string& word : filter.words) {
    if (!word.empty()) narrow(stacks, stacks_with_word(db, word));
  }
  if (!filter.new_in.empty()) narrow(stacks, find_new_stacks(db, filter));
  return stacks;
}

}  // namespace

Selection::Selection(Connection& db, const Filter& filter)
    : db_(db), contexts_(find_contexts(db, filter)), stacks_(find_stacks(db, filter)) {
  if (filter.hosts.empty()) return;
  hosts_ = find_any(db, "SELECT id FROM hosts WHERE name = $1", filter.hosts);
}

std::vector<Selection::Stack> Selection::candidates(std::optional<Time> since) const {
  constexpr size_t kFewStacks = 20'000;  // To look up more costs as much as to read all.
  std::vector<Stack> found;
  const auto take = [&](Rows rows) {
    for (Stack row;
         rows.next(row.id, row.group, row.count, row.first_seen, row.last_seen, row.secondary);) {
      if (has(stacks_, row.id)) found.push_back(row);
    }
  };
  if (stacks_ && stacks_->size() < kFewStacks) {
    db_.query_each(
        "SELECT id, group_id, count, first_seen, last_seen, secondary FROM stacks WHERE id = $1",
        *stacks_, [](Id id) { return arguments(id); },
        [&](Id, Rows rows) { take(std::move(rows)); });
  } else if (since) {
    take(db_.query(
        R"(SELECT id, group_id, count, first_seen, last_seen, secondary FROM stacks WHERE group_id IN
                        (SELECT group_id FROM stacks WHERE id IN
                          (SELECT stack FROM stack_hours WHERE hour >= $1)))",
        hour_of(*since)));
  } else {
    take(db_.query("SELECT id, group_id, count, first_seen, last_seen, secondary FROM stacks"));
  }
  return found;
}

std::vector<Selection::Stack> Selection::stacks(std::optional<Time> since) const {
  std::vector<Stack> found = candidates(since);
  if (!contexts_ && !hosts_) return found;

  std::unordered_map<Id, Totals> sums;
  const auto add = [&](Rows rows) {
    Totals totals;
    for (Id stack = 0, context = 0;
         rows.next(stack, context, totals.count, totals.first_seen, totals.last_seen);) {
      if (has(contexts_, context)) sums[stack].add(totals);
    }
  };
  if (!hosts_) {
    db_.query_each(
        "SELECT stack, context, count, first_seen, last_seen FROM stack_hours WHERE stack = $1",
        found, [](const Stack& stack) { return arguments(stack.id); },
        [&](const Stack&, Rows rows) { add(std::move(rows)); });
  }
  for (const Id host : hosts_.value_or(IdSet())) {
    add(contexts_
            ? db_.query("SELECT stack, context, 1, time, time FROM occurrences WHERE host = $1",
                        host)
            : db_.query(
                  "SELECT stack, 0, count, first_seen, last_seen FROM stack_hosts WHERE host = $1",
                  host));
  }
  std::erase_if(found, [&](const Stack& stack) { return !sums.contains(stack.id); });
  for (Stack& stack : found) static_cast<Totals&>(stack) = sums[stack.id];
  return found;
}

std::int64_t Selection::thinned(std::optional<Time> since) const {
  auto rows = db_.query("SELECT id, thinned FROM stacks WHERE thinned > 0 AND last_thinned >= $1",
                        since.value_or(Time::min()));
  std::int64_t sum = 0;
  for (std::int64_t stack = 0, count = 0; rows.next(stack, count);) {
    if (has(stacks_, stack)) sum += count;
  }
  return sum;
}

void Selection::for_each_hour(Hour first, const HourVisitor& visit) const {
  Id stack = 0;
  Id context = 0;
  if (hosts_) {  // No rollup has both hosts and hours.
    for (const Id host : *hosts_) {
      auto rows =
          db_.query("SELECT stack, context, time FROM occurrences WHERE host = $1 AND time >= $2",
                    host, start_of(first));
      for (Time time; rows.next(stack, context, time);) {
        if (has(contexts_, context)) visit(stack, hour_of(time), 1);
      }
    }
    return;
  }
  auto rows =
      db_.query("SELECT stack, context, hour, count FROM stack_hours WHERE hour >= $1", first);
  for (std::int64_t hour = 0, count = 0; rows.next(stack, context, hour, count);) {
    if (has(contexts_, context)) visit(stack, hour, count);
  }
}

void Selection::for_each_hour(std::span<const Id> stacks, Hour first,
                              const HourVisitor& visit) const {
  if (hosts_ && !stacks.empty()) {
    for_each_hour(first, visit);
    return;
  }
  for (const Id stack : stacks) {
    auto rows =
        db_.query("SELECT context, hour, count FROM stack_hours WHERE stack = $1 AND hour >= $2",
                  stack, first);
    for (std::int64_t context = 0, hour = 0, count = 0; rows.next(context, hour, count);) {
      if (has(contexts_, context)) visit(stack, hour, count);
    }
  }
}

}  // namespace crashfold::store
