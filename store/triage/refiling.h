#pragma once

#include "store/record/stacks.h"

namespace crashfold::store {

/// A stack whose signature has changed.
struct Shift {
  /// A stack's way to its group: splits lead from the first two to `home`, and merges from there.
  struct Route {
    std::string signature_group;
    std::string variant;
    std::string home;
    std::string group;
  };

  Id stack = 0;
  std::int64_t count = 0;
  Route from;
  Route to;
  Signature signature;
};

/// Moves stacks to where their new signatures belong, and lets all that people have decided follow
/// them: splits, merges, status, links and history. Needs a write transaction.
class Refiling {
 public:
  /// `who` and `why` are for the history.
  Refiling(Connection& db, std::string who, std::string why)
      : db_(db), who_(std::move(who)), why_(std::move(why)) {}

  /// Describes the stack anew. It moves in `finish`.
  void add(Id stack, const Crash& symbolized, const Signature& signature);
  Moves finish();

 private:
  void add_bystanders();

  Connection& db_;
  std::string who_;
  std::string why_;
  std::vector<Shift> shifts_;
  Moves unsorted_;
};

}  // namespace crashfold::store
