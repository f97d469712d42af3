#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "proto/bundle.h"
#include "proto/job.h"
#include "proto/late_symbols.h"
#include "proto/queries.h"
#include "proto/requests.h"
#include "proto/triage.h"
#include "store/engine/open.h"

namespace crashfold {

/// A stack on its way into the store.
struct SignedStack {
  Key key;
  const Sample* sample = nullptr;
  Signature signature;  ///< With verdicts, unless the stack is stored already.
};

/// A group, and the best sample of each of its `variants`, in their order.
struct StoredGroup {
  GroupDetail detail;  ///< Without the sample, and what follows from signing it.
  Sample sample;
  std::vector<Crash> variant_samples;
};

/// The texts of the rules that every stored stack is signed by, and the signing code's version.
struct StoredRules {
  int version = 0;
  std::string built_in;
  std::string user;
  std::string user_origin;
  std::string learnt;

  /// Not a counter, which could be rolled back and then count other rules.
  [[nodiscard]] std::int64_t revision() const;
};

/// The crashes that we remember; docs/counting.md has the model. Use one from one thread at a
/// time. Each call is one transaction, and throws `Error` if it fails.
class Store {
 public:
  using Sign = std::function<std::optional<Signature>(const Crash&)>;

  /// See `open_database`.
  Store(const Path& path, store::Access access) : db_(store::open_database(path, access)) {}

  /// Makes one transaction of all the calls until its end.
  store::Transaction begin_writing() { return {db_, store::Access::write}; }

  /// The signatures of those `stacks` that are stored, in the same order.
  std::vector<std::optional<Signature>> signatures(std::span<const SignedStack> stacks);

  /// Durably stores the request's new events, and the `stacks` that they point to. A repeat counts
  /// for nothing.
  std::vector<Filing> record(std::span<const SignedStack> stacks, const Submit& request);

  /// Throws `store::Unavailable` unless a batch of some size could be stored now. It stores none.
  void try_writing();

  MissingModules missing(const ListMissing& request);
  StoredStacks stacks(const FindStacks& request);
  /// Gives each stack its new symbolized form and the signature at the same index.
  Moves improve(std::span<const StoredStack> stacks, std::span<const Signature> signatures);

  GroupList list(const ListGroups& request);
  Breakdown break_down(const BreakDown& request);
  /// The group that `symbolized` would go to if it has crashes, and the groups that are like it.
  StackMatch match(const Crash& symbolized, const Signature& signature);
  /// The positions of the `events` that are stored.
  std::vector<std::uint32_t> repeats(std::span<const Occurrence> events);
  std::vector<Similar> similar(std::string_view prefix);

  /// Throws `Error` unless exactly one id starts with `prefix`. A group that all its crashes have
  /// left opens the largest that they went to.
  /// Given a `user`, it has only that user's stacks, and nothing that tells of others'.
  StoredGroup group(std::string_view prefix, size_t max_variants, const std::string& user = "");

  /// The crashes of a job that haven't been thinned. Of each signature it has only the group.
  /// Throws `Error` if there are none.
  JobRecord job(const ExplainJob& request);

  /// A crash of each of the latest few variants that this signature's group has.
  std::vector<Crash> variant_samples(const std::string& group);

  Bundle bundle(const BundleGroups& request);

  Triaged triage(const Triage& request);
  std::vector<HistoryEntry> history(const std::string& group);
  /// Also wipes the bytes from the file and its journal, so it can't be part of a transaction.
  Forgotten forget(const Forget& request);

  /// Empty until the first write.
  std::optional<StoredRules> rules();
  /// Changes whenever the rules do.
  std::int64_t rules_revision();
  void set_rules(const StoredRules& rules);
  /// Visits each stack's id and symbolized form.
  void for_each_stack(const std::function<void(std::int64_t, const Crash&)>& visit);
  /// Stores again each sample for which `amend` returns true. Needs a write transaction.
  void amend_samples(const std::function<bool(Sample&)>& amend);
  /// Moves each stack that `sign` returns a signature for. `who` and `why` are for the history.
  Regrouped regroup(const Sign& sign, const std::string& who, const std::string& why);
  /// The same for just the stacks that have one of `words` in a function's name.
  Moves refile(const Sign& sign, std::span<const std::string> words, const std::string& why);

 private:
  store::Connection db_;
};

}  // namespace crashfold
