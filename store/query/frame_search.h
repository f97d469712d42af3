#pragma once

// Finds stacks by any part of a function's, file's or module's name, in any ASCII case. Each name
// is stored once, under a few of its runs of four bytes. All of these need a transaction.

#include <string_view>
#include <unordered_set>
#include <vector>

#include "proto/crash.h"
#include "store/record/stacks.h"

namespace crashfold::store {

/// They point into `symbolized`, and may repeat.
std::vector<std::string_view> names_in(const Crash& symbolized);

void index_names(Connection& db, Id stack, const std::vector<std::string_view>& names);
void unindex_names(Connection& db, Id stack, const std::vector<std::string_view>& names);
/// Removes the names that no stored stack has. Reads the whole index.
void sweep_names(Connection& db);

/// A `part` of fewer than six bytes is compared with every name.
std::unordered_set<Id> stacks_naming(Connection& db, std::string_view part);

}  // namespace crashfold::store
