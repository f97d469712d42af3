#pragma once

#include <map>
#include <optional>
#include <set>

#include "proto/crash.h"
#include "store/record/stacks.h"

namespace crashfold::store {

/// Remembers which steps of a CI a new group has failed, so that running one again fails it again.
/// A step is known by its crash, its release, its job or its name. Use one within one transaction.
class FailedGates {
 public:
  FailedGates(Connection& db, std::string step) : db_(db), step_(std::move(step)) {}

  /// `key` is what the event is stored under.
  void add(const std::string& group, Id stack, const Event& event, const Key& key);
  bool has(const std::string& group, const Event& event, const Key& key);

 private:
  [[nodiscard]] std::vector<std::int64_t> steps_of(const Event& event, const Key& key) const;
  std::set<std::int64_t>& failed_by(const std::string& group);

  Connection& db_;
  std::string step_;
  std::map<std::string, std::set<std::int64_t>> failed_;
};

}  // namespace crashfold::store
