#pragma once

// Writing a stack's rows, at first and whenever its symbols or its signature change. All of these
// need a write transaction.

#include <string>

#include "proto/late_symbols.h"
#include "proto/requests.h"
#include "proto/signature.h"
#include "store/engine/connection.h"

namespace crashfold::store {

class IndexWriter;

using Id = std::int64_t;  // Rows are numbered from 1, so 0 means "not stored".

struct Placement {
  std::string group;
  bool opened = false;  ///< No crash was ever in it.
  std::string home;     ///< Where it would be if nothing were merged.
};

constexpr size_t kBuildDigits = 10;

/// The start of the build id of each module on the crashing stack, each after a blank.
std::string builds_of(const Crash& crash);

/// The start of its signal, exception and message, in lower case.
std::string said_by(const Crash& crash);

/// The group that `group` is merged into, through any number of merges, else itself. Only reads.
std::string merged_into(Connection& db, std::string group);

/// Where a signature belongs after splits and merges. Only reads, so the group may not exist.
Placement find_place(Connection& db, const Signature& signature);

/// The group for a stack with this signature, which is created if need be.
Placement place(Connection& db, const Signature& signature);

/// Stores a stack that has no crashes yet, with all that follows from it.
Id add_stack(Connection& db, IndexWriter& index, const Key& key, const Sample& sample,
             const Signature& signature, const Placement& placement);

/// Sets all that follows from a stack's symbolized form and its signature, but for its group.
void describe(Connection& db, Id stack, const Crash& symbolized, const Signature& signature);

/// Notes a stack's home. That group's id opens from then on, even while it is merged.
void set_home(Connection& db, Id stack, const Placement& placement);

std::vector<Id> stacks_in(Connection& db, const std::string& group);

/// Puts a stack in another group, and remembers where it was. Adds that to `moves`, unsorted.
void move(Connection& db, Id stack, const std::string& group, Moves& moves);

/// Removes a stack that has no crashes, but for its rows in the frame search and `former_members`.
void drop_stack(Connection& db, Id stack);

}  // namespace crashfold::store
