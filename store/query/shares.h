#pragma once

#include "proto/group.h"
#include "store/engine/connection.h"

namespace crashfold::store {

/// Sets the trend of `group`, and how its crashes divide among hosts and labels. It reads a row for
/// each of its stacks' hosts and jobs, however many crashes those had.
void add_shares(Connection& db, GroupDetail& group);

}  // namespace crashfold::store
