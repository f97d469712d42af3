#include "publish/search.h"

#include <ranges>
#include <set>

#include "proto/text.h"
#include "publish/mark.h"
#include "service/client.h"

namespace crashfold::publish {
namespace {

using trackers::Bug;

constexpr int kMaxDuplicates = 5;

/// The better first.
enum class Claim : std::uint8_t { present_id, other_id, none };

/// A search also finds the bugs that only mention an id, so the marks decide.
Claim claim_of(const Bug& bug, const Identity& identity) {
  Claim claim = Claim::none;
  bool is_marked = false;
  for (const Posted& report : reports_in(bug)) {
    if (std::ranges::none_of(report.ids, [&](const auto& id) { return identity.has(id); }))
      continue;
    if (report.ids.front() == identity.ids.front()) return Claim::present_id;
    if (!identity.has_parted_from(report.ids.front())) claim = Claim::other_id;
    is_marked = true;
  }
  // A person may have put the token there.
  const auto is_on_whiteboard = [&](const auto& id) { return contains(bug.whiteboard, id); };
  return !is_marked && std::ranges::any_of(identity.ids, is_on_whiteboard) ? Claim::other_id
                                                                           : claim;
}

std::optional<Bug> best_of(trackers::Tracker& tracker, const Identity& identity,
                           const std::vector<std::string>& candidates) {
  const auto rank = [&](const Bug& bug) {
    return std::tuple(claim_of(bug, identity), bug.closed.has_value(), bug.number);
  };
  std::optional<Bug> best;
  for (const std::string& id : std::set(candidates.begin(), candidates.end())) {
    auto bug = tracker.get(id);
    if (!bug || claim_of(*bug, identity) == Claim::none) continue;
    if (!best || rank(*bug) < rank(*best)) best = std::move(bug);
  }
  return best;
}

std::optional<Bug> search(trackers::Tracker& tracker, const Identity& identity) {
  std::vector<std::string> candidates = tracker.recent(identity.ids);
  for (const std::string& id : identity.ids) {
    std::ranges::move(tracker.search(id), std::back_inserter(candidates));
  }
  return best_of(tracker, identity, candidates);
}

bool has_more_readers(const Bug& bug, const Bug& other) {
  return std::ranges::any_of(other.groups, [&](const std::string& group) {
    return std::ranges::count(bug.groups, group) == 0;
  });
}

}  // namespace

Identity identity_of(const GroupDetail& group, Client& store) {
  Identity identity{.ids = {group.id}};
  for (const HistoryEntry& entry : group.history | std::views::reverse) {
    for (const std::string& id : {entry.group, entry.other}) {
      if (identity.ids.size() == kMaxIds) return identity;
      if (id.empty() || identity.has(id) || identity.has_parted_from(id)) continue;
      try {
        const bool is_ours = store.ask(ShowGroup{.group = id}).id == group.id;
        (is_ours ? identity.ids : identity.parted).push_back(id);
      } catch (const Error&) {
        identity.parted.push_back(id);  // It was forgotten.
      }
    }
  }
  return identity;
}

std::optional<Bug> find_bug(trackers::Tracker& tracker, const Identity& identity,
                            const std::string& link, const std::string& project) {
  std::optional<Bug> bug;
  if (const std::string id = tracker.id_of(link); !id.empty()) bug = tracker.get(id);
  // The link may be to an upstream project's bug, or to one that was published to a more public
  // repository. This report has no place in either.
  const auto came_from_here = [&](const Posted& report) {
    return report.project == project && identity.has(report.ids.front());
  };
  if (bug && bug->is_elsewhere && std::ranges::none_of(reports_in(*bug), came_from_here)) {
    bug.reset();
  }
  if (!bug) bug = search(tracker, identity);
  for (int step = 0; bug && !bug->duplicate_of.empty() && step < kMaxDuplicates; ++step) {
    std::optional<Bug> original;
    try {
      original = tracker.get(bug->duplicate_of);
    } catch (const trackers::Refused& refused) {
      // The duplicate is then as near as this user gets.
      if (refused.code != trackers::kAccessDenied && refused.status != 403) throw;
    }
    if (!original || has_more_readers(*original, *bug)) break;
    bug = std::move(original);
  }
  return bug;
}

std::optional<Bug> find_rival(trackers::Tracker& tracker, const Identity& identity,
                              const Bug& ours) {
  std::vector<std::string> candidates = tracker.recent(identity.ids);
  std::erase(candidates, ours.id);
  auto rival = best_of(tracker, identity, candidates);
  // The one who filed later gives way, so both choose alike.
  return rival && rival->number < ours.number ? rival : std::nullopt;
}

}  // namespace crashfold::publish
