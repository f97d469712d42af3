#pragma once

// Keeping people's splits and merges in force while signatures change. Where crashes that were
// treated differently get one signature, it is treated as most of them were.

#include "store/triage/refiling.h"

namespace crashfold::store {

/// The group that `group` was merged straight into.
std::optional<std::string> merge_target(Connection& db, const std::string& group);

/// Extends splits to the new signatures. The stacks are described anew, and haven't moved.
void carry_splits(Connection& db, const std::vector<Shift>& shifts);

/// Extends merges to the new homes, which `shifts` name. It never makes a cycle.
void carry_merges(Connection& db, const std::vector<Shift>& shifts);

/// Makes the merges into `from` lead to `to`, but for those that would make a cycle.
void retarget_merges(Connection& db, const std::string& from, const std::string& to);

}  // namespace crashfold::store
