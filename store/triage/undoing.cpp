#include "store/triage/undoing.h"

#include <algorithm>

#include "store/record/stacks.h"

namespace crashfold::store {
namespace {

/// A group's changes of status that nobody has undone, the oldest first.
std::vector<HistoryEntry> changes_of(Connection& db, const std::string& group) {
  std::vector<HistoryEntry> changes;
  auto rows =
      db.query(R"(SELECT id, time, action, text FROM history JOIN group_history h ON entry = id
                          WHERE h.group_id = $1 ORDER BY id)",
               group);
  for (HistoryEntry entry; rows.next(entry.id, entry.time, entry.action, entry.text);) {
    if (is_decision(entry.action) || entry.action == "regressed") changes.push_back(entry);
    if (entry.action != "undo") continue;
    std::erase_if(changes, [&](const HistoryEntry& old) { return undoing(old) == entry.text; });
  }
  return changes;
}

}  // namespace

bool is_decision(std::string_view action) {
  return action == "resolve" || action == "ignore" || action == "reopen";
}

std::string undoing(const HistoryEntry& decision) {
  return fmt::format("{} #{}", decision.action, decision.id);
}

std::optional<Standing> standing_before(Connection& db, const HistoryEntry& decision) {
  std::vector<HistoryEntry> changes = changes_of(db, decision.group);
  if (changes.empty() || changes.back().id != decision.id) return std::nullopt;
  changes.pop_back();
  Standing standing{"open", {}, "", standing_of(db, decision.group).link};
  for (const HistoryEntry& change : changes) {
    if (change.action == "regressed") {
      standing.status = "regressed";
    } else if (change.action == "resolve") {
      standing = {"resolved", change.time, change.text, standing.link};
    } else {
      standing = {change.action == "ignore" ? "ignored" : "open", change.time, "", standing.link};
    }
  }
  // A fix may have been refuted while the bug was ignored or open.
  const auto refutes = [&](Id stack) { return refutes_fix(db, standing, stack); };
  if (standing.status == "resolved" && std::ranges::any_of(stacks_in(db, decision.group), refutes))
    standing.status = "regressed";
  return standing;
}

}  // namespace crashfold::store
