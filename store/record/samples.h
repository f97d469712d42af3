#pragma once

// The one crash that is kept of each stack. Its two forms are so alike that they are compressed
// together. All that take a database need a transaction.

#include "proto/requests.h"
#include "store/record/stacks.h"

namespace crashfold::store {

/// From the JSON of its two forms.
std::string pack_sample(std::string_view received, std::string_view symbolized);

/// Throws `Error` if it is missing or damaged. Adds the size of its JSON to `bytes`.
Sample sample_of(Connection& db, Id stack, size_t* bytes = nullptr);
/// Half of that, at half the cost.
Crash symbolized_of(Connection& db, Id stack);

void add_sample(Connection& db, Id stack, const Sample& sample);
/// The frame search then finds the stack by its new names.
void replace_sample(Connection& db, Id stack, const Sample& sample);

}  // namespace crashfold::store
