#pragma once

#include <span>

namespace crashfold::store {

class Connection;

/// Once released, one never changes. Each has a stored database in tests/store/versions/.
struct Migration {
  const char* sql;                           ///< In SQLite's words.
  void (*finish)(Connection& db) = nullptr;  ///< What SQL can't do.
};

/// Entry N takes a database from version N to N + 1. A new database is of version 0.
std::span<const Migration> migrations();

}  // namespace crashfold::store
