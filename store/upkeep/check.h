#pragma once

#include <string>
#include <vector>

#include "store/engine/connection.h"

namespace crashfold::store {

/// What is wrong with a database, a line each: what its engine finds, broken invariants, and
/// samples that can't be read. Reads all of it, at one moment, and holds up no writer.
std::vector<std::string> problems_of(Connection& db);

}  // namespace crashfold::store
