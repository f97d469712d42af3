#pragma once

// What people have decided about a group, and the record of it.

#include "proto/group.h"
#include "store/record/stacks.h"

namespace crashfold::store {

struct Standing {
  std::string status = "open";
  Time decided{};  ///< When a person last set the status. Zero if nobody has.
  std::string fixed_in;
  std::string link;

  bool operator==(const Standing&) const = default;
};

Standing standing_of(Connection& db, const std::string& group);
void set_standing(Connection& db, const std::string& group, const Standing& standing);

/// Whether a crash shows that the fix of a resolved group doesn't hold.
bool refutes_fix(Connection& db, const Standing& standing, const std::string& release, Time time);
/// The same, for any crash of a stored stack.
bool refutes_fix(Connection& db, const Standing& standing, Id stack);

/// Appends to the history of the entry's group, at the present time. Returns the entry's id.
/// One that says "new" or "regressed" also goes into the outboxes.
Id add_entry(Connection& db, const HistoryEntry& entry, bool is_news = true);
/// Shows an entry in another group as well.
void share_entry(Connection& db, Id entry, const std::string& group);
/// Shows all the entries of `from` in `to` as well.
void share_history(Connection& db, const std::string& from, const std::string& to);

/// Shows in `to` the notes that `from` was given after an entry.
void share_notes_after(Connection& db, Id entry, const std::string& from, const std::string& to);

/// With that of the groups that are merged into it. The oldest first.
std::vector<HistoryEntry> history_of(Connection& db, const std::string& group);

}  // namespace crashfold::store
