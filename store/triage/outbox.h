#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/group.h"
#include "store/engine/open.h"

namespace crashfold::store {

/// Puts a history entry in the outbox of every recipient, within the transaction that made it.
void announce(Connection& db, std::int64_t entry, const std::string& group);

/// One message: of one entry, or of a flood. Once made, it keeps its id and its entries.
struct Notice {
  std::string id;
  std::int64_t failures = 0;
  std::int64_t new_count = 0;
  std::int64_t regressed_count = 0;
  std::vector<HistoryEntry> entries;  ///< The first few: regressions, then the oldest.
};

/// What one recipient is yet to be told. Any number of processes may open the same one: only the
/// one that has claimed it sends. Each call is one transaction, and throws `Error` if it fails.
class Outbox {
 public:
  /// A recipient that the database doesn't know is told only of what happens from now on. For one
  /// that it knows, the notices that wait for another try are due at once.
  Outbox(const Path& database, std::string recipient);

  /// The next notice that is due, unless someone else holds the outbox. It is ours for `lease`.
  /// Past `limit` notices in a minute, unless that is 0, entries wait and then share one.
  std::optional<Notice> claim(std::chrono::seconds lease, std::uint32_t limit);
  /// Starts the lease anew. False if it ran out and someone else took over.
  bool renew(std::chrono::seconds lease);

  // Either ends the claim.
  void delivered(const Notice& notice);
  /// The notice is due again after `delay`, and nothing at all is before `pause` has passed.
  void failed(const Notice& notice, std::chrono::seconds delay, std::chrono::seconds pause);

 private:
  std::optional<std::string> due_notice();
  /// How many waiting entries a new notice would take now.
  std::int64_t next_size(std::uint32_t limit);
  std::string make_notice(std::int64_t size, std::uint32_t limit);
  Notice read_notice(const std::string& id);
  void release(std::chrono::seconds pause);

  Connection db_;
  std::string recipient_;
  std::string holder_ = Key::unique().hex();
};

}  // namespace crashfold::store
