#pragma once

// Writing a stack's rows, at first and whenever its symbols or its signature change. All of these
// need a write transaction.

#include <string>

#include "proto/late_symbols.h"
#include "proto/signature.h"
#include "store/connection.h"

namespace crashfold::store {

using Id = std::int64_t;  // Rows are numbered from 1, so 0 means "not stored".

struct Placement {
  std::string group;
  bool opened = false;  ///< No crash was ever in it.
};

/// The group for a stack with this signature, which is created if need be.
Placement place(Connection& db, const Signature& signature);

/// Sets all that follows from a stack's symbolized form and its signature, but for its group.
void describe(Connection& db, Id stack, const Crash& symbolized, const Signature& signature);

/// Puts a stack in another group, and remembers where it was. Adds that to `moves`, unsorted.
void move(Connection& db, Id stack, const std::string& group, Moves& moves);

}  // namespace crashfold::store
