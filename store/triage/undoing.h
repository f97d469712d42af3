#pragma once

// Taking back a change of status, by reading what stood before it from the history.

#include "store/triage/history.h"

namespace crashfold::store {

/// Whether an entry with this action is a person's change of status.
bool is_decision(std::string_view action);

/// The text of the entry that undoes `decision`: "ignore #57".
std::string undoing(const HistoryEntry& decision);

/// What its group's standing would be without `decision`. Nothing if that isn't the one in force.
std::optional<Standing> standing_before(Connection& db, const HistoryEntry& decision);

}  // namespace crashfold::store
