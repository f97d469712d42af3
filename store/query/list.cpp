#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "proto/error.h"
#include "store/query/queries.h"
#include "store/query/trends.h"
#include "store/store.h"

namespace crashfold {
namespace {

using store::Hour;
using store::Id;
using store::Selection;

constexpr std::int64_t kTrendSteps = 14;
constexpr Hour kWeek = 168;

/// A group's selected crashes.
struct Entry : Totals {
  std::string_view group;
  std::int64_t growth = 0;
  bool secondary = true;
  Trend* trend = nullptr;  ///< If it is shown.
};

/// The entries of some stacks' groups, which point into those stacks.
struct Tally {
  explicit Tally(const std::vector<Selection::Stack>& stacks) {
    boost::unordered_flat_map<std::string_view, Entry*> by_group(stacks.size());
    by_stack.reserve(stacks.size());
    for (const Selection::Stack& stack : stacks) {
      Entry*& entry = by_group[stack.group];
      if (entry == nullptr) entry = &entries.emplace_back(Entry{.group = stack.group});
      entry->add(stack);
      entry->secondary &= stack.secondary;
      by_stack[stack.id] = entry;
    }
  }
  Tally(const Tally&) = delete;

  std::deque<Entry> entries;
  boost::unordered_flat_map<Id, Entry*> by_stack;
};

using Rank = std::array<std::int64_t, 2>;  // The highest is listed first.
using Ranking = Rank (*)(const Entry&);

std::int64_t recency(const Entry& entry) { return entry.last_seen.time_since_epoch().count(); }

Ranking ranking(const std::string& sort) {
  if (sort == "count") return [](const Entry& e) { return Rank{e.count, recency(e)}; };
  if (sort == "recent") return [](const Entry& e) { return Rank{recency(e), e.count}; };
  if (sort == "growth") return [](const Entry& e) { return Rank{e.growth, e.count}; };
  if (sort == "first")
    return [](const Entry& e) { return Rank{-e.first_seen.time_since_epoch().count(), e.count}; };
  fail("groups can't be sorted by \"{}\". Choose from: count, recent, growth, first", sort);
}

/// Narrows the counts to the request's window, and compares that with the one before it.
void count_by_hour(const Selection& selection, const ListGroups& request, Hour this_hour,
                   Tally& tally) {
  const std::optional<Time>& since = request.filter.since;
  const bool compares = request.sort == "growth";
  if (tally.entries.empty() || (!since && !compares)) return;
  const Hour first = since ? store::hour_of(*since) : this_hour + 1 - kWeek;
  const Hour length = std::max<Hour>(this_hour + 1 - first, 1);
  if (since) {
    for (Entry& entry : tally.entries) entry.count = 0;
  }
  selection.for_each_hour(compares ? first - length : first,
                          [&](Id stack, Hour hour, std::int64_t count) {
                            const auto found = tally.by_stack.find(stack);
                            if (found == tally.by_stack.end()) return;
                            if (since && hour >= first) found->second->count += count;
                            found->second->growth += hour >= first ? count : -count;
                          });
}

GroupList list_named(store::Connection& db, const ListGroups& request) {
  const std::vector<std::string>& prefixes = request.groups;
  const std::vector<std::string>& users = request.filter.users;
  GroupList list{.group_count = std::ssize(prefixes)};
  for (const std::string& prefix : prefixes) {
    const std::string id = store::open_group(db, prefix);
    list.groups.push_back(store::group_summary(
        db, id,
        users.empty() ? store::StackFilter() : store::stacks_of_user(db, id, users.front())));
    list.crash_count += list.groups.back().count;
  }
  return list;
}

}  // namespace

GroupList Store::list(const ListGroups& request) {
  const store::Transaction moment(db_, store::Access::read);
  if (!request.groups.empty()) return list_named(db_, request);
  const Ranking rank = ranking(request.sort);
  const std::optional<Time>& since = request.filter.since;
  const Hour this_hour = store::hour_of(now());

  const Selection selection(db_, request.filter);
  const std::vector<Selection::Stack> stacks = selection.stacks(since);
  Tally tally(stacks);
  count_by_hour(selection, request, this_hour, tally);
  GroupList list;
  std::vector<Entry*> entries;
  for (Entry& entry : tally.entries) {
    if (since && entry.last_seen < *since) continue;
    entries.push_back(&entry);
    list.crash_count += entry.count;
  }
  list.group_count = std::ssize(entries);
  if (!request.filter.hosts.empty()) list.undecided = selection.thinned(since);

  const auto shown = std::span(entries).first(
      request.limit == 0 ? entries.size() : std::min<size_t>(request.limit, entries.size()));
  std::ranges::partial_sort(entries, entries.begin() + std::ssize(shown),
                            [&](const Entry* a, const Entry* b) {
                              return std::tuple(a->secondary, rank(*b), a->group) <
                                     std::tuple(b->secondary, rank(*a), b->group);
                            });
  const Hour first = since ? store::hour_of(*since) : this_hour + 1 - 2 * kWeek;
  list.groups.reserve(shown.size());  // So that the trends stay where they are.
  for (Entry* entry : shown) {
    Group& group = list.groups.emplace_back(store::group_summary(
        db_, std::string(entry->group), [&](Id stack) { return tally.by_stack.contains(stack); }));
    static_cast<Totals&>(group) = static_cast<const Totals&>(*entry);
    if (request.sort == "growth") group.growth = entry->growth;
    group.trend = store::empty_trend(first, this_hour, kTrendSteps);
    entry->trend = &group.trend;
  }
  std::unordered_map<Id, Trend*> trends;
  for (const auto& [stack, entry] : tally.by_stack) {
    if (entry->trend != nullptr) trends[stack] = entry->trend;
  }
  store::fill_trends(selection, first, trends);
  return list;
}

}  // namespace crashfold
