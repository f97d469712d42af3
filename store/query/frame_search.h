#pragma once

// Finds stacks by any part of a function's, file's or module's name, in any ASCII case. Each name
// is stored once, under a few of its runs of four bytes. All of these need a transaction.

#include <set>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "proto/crash.h"
#include "store/record/stacks.h"

namespace crashfold::store {

/// The least hash in each window of neighbouring grams. That is about half of them, and those of
/// any part of `text` are among them.
std::set<std::int32_t> grams_of(std::string_view text);
std::int32_t name_hash(std::string_view name);

/// They point into `symbolized`, and may repeat.
std::vector<std::string_view> names_in(const Crash& symbolized);

void index_names(Connection& db, Id stack, const std::vector<std::string_view>& names);
void unindex_names(Connection& db, Id stack, const std::vector<std::string_view>& names);
/// Removes the names that no stored stack has. Reads the whole index.
void sweep_names(Connection& db);

/// A `part` of fewer than six bytes is compared with every name.
std::unordered_set<Id> stacks_naming(Connection& db, std::string_view part);

}  // namespace crashfold::store
