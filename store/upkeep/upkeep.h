#pragma once

#include <chrono>

#include "os/file.h"
#include "proto/upkeep.h"
#include "store/upkeep/retention.h"

namespace crashfold::store {

/// Zero is no limit.
struct Limits {
  std::chrono::seconds age{};
  std::int64_t bytes = 0;
};

/// Writes one moment of `database` to a new file, private to the user, which appears whole or not
/// at all. An older schema stays as it is in both. It gives up once `go_on` is false.
Copied back_up(const Path& database, const Path& file, const std::function<bool()>& go_on);

/// Looks after a database that others may be using. Failures throw `Error`.
class Upkeep {
 public:
  /// Throws `Error` if there is no database.
  explicit Upkeep(const Path& database);

  /// Copies one moment of a SQLite database to the PostgreSQL database at `url`, whole or not at
  /// all. Throws `Error` if that holds anything already.
  Copied copy_to(const std::string& url);

  Checked check();

  /// Thins until the limits hold. New crashes then fill the room, and the file doesn't shrink.
  Pruned thin(const Limits& limits, const Pace& pace);
  /// The same, and rewrites the database to give the room back. Writers wait for that.
  Pruned prune(const Limits& limits, const Pace& pace);
  /// How many `prune` would thin: exactly by age, and roughly by size.
  Pruned foresee(const Limits& limits);

 private:
  Pruned reduce(const Limits& limits, const Pace& pace, bool rewrites);

  Connection db_;
};

}  // namespace crashfold::store
