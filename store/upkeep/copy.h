#pragma once

#include "store/engine/connection.h"

namespace crashfold::store {

/// Copies every row of a SQLite database to an empty PostgreSQL one, in one transaction. It uses
/// the connections up, as they would go on knowing its statements by addresses that are freed.
void copy_tables(Connection source, Connection target);

}  // namespace crashfold::store
