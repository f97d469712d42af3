#pragma once

#include <span>

namespace crashfold::store {

/// Entry N takes a database from version N to N + 1. A new database is of version 0.
std::span<const char* const> migrations();

}  // namespace crashfold::store
