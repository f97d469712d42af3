#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "os/user.h"
#include "proto/explanation.h"
#include "proto/requests.h"
#include "service/signer.h"
#include "store/store.h"

namespace crashfold {

/// Who sent a request to a daemon.
struct Caller {
  User user;
  bool may_query = false;  ///< Anyone may submit.
  bool is_shared = false;  ///< Other users submit too, and may have made up what is stored.
  std::span<const std::string> source_roots;  ///< The only folders to show source from.
  /// The way in, for a caller who is no user of this machine. The history then has the name that
  /// the request gives, marked with this.
  std::string_view via;
};

/// The use cases, on one database. The command line and the daemon share them. Use one from one
/// thread at a time. Every call throws `Error` if it fails.
class Service {
 public:
  /// `rules_file` and `in_app` give the user's rules, for a new database and for a regroup.
  Service(const Path& database, store::Access access, std::string rules_file = "",
          std::vector<std::string> in_app = {});

  /// Signs the stacks that the store doesn't know, and returns after the commit.
  Receipt handle(const Submit& request);
  GroupList handle(const ListGroups& request);
  GroupDetail handle(const ShowGroup& request);
  JobVerdict handle(const ExplainJob& request);
  Breakdown handle(const BreakDown& request);
  Matches handle(const MatchStacks& request);
  SimilarGroups handle(const FindSimilar& request);
  MissingModules handle(const ListMissing& request);
  StoredStacks handle(const FindStacks& request);
  Moves handle(const ImproveStacks& request);
  Bundle handle(const BundleGroups& request);
  Triaged handle(const Triage& request);
  Forgotten handle(const Forget& request);
  Regrouped handle(const Regroup& request);
  RulesInForce handle(const ShowRules& request);

  /// Throws `store::Unavailable` if crashes would be refused now.
  void try_writing() { store_.try_writing(); }

  /// Gives `observer` the receipt of every `Submit` from now on, after its commit.
  void observe(std::function<void(const Receipt&)> observer) { observer_ = std::move(observer); }

  /// The rules in force: the database's, as they are now. Valid until the next call.
  const Rules& rules() { return signer().rules(); }
  /// Warns if a regroup would adopt other rules, and of a doubtful one. Throws for a bad one.
  void check_rules(const std::function<void(const std::string&)>& warning);

  /// Any `handle`, from a request's JSON to its result's. Throws `BadRequest` for one that can't be
  /// read.
  std::string handle_json(std::string_view request, const Caller& caller);

 private:
  Signer& signer();
  [[nodiscard]] RuleTexts current_rules() const;
  // These three need a write transaction.
  Regrouped adopt(Signer next, const std::string& who, const std::string& why);
  void bring_rules_up_to_date();
  /// Stores the rules that `crashes` prove, and applies them to the stored stacks.
  Moves learn_from(const std::vector<const Crash*>& crashes);

  Store store_;
  std::string rules_file_;
  std::vector<std::string> in_app_;
  std::function<void(const Receipt&)> observer_;
  std::optional<Signer> signer_;
  std::int64_t revision_ = 0;
  int rules_version_ = 0;  ///< 0 while the database has no rules.
};

/// Whether a request's JSON plainly starts as one that changes nothing.
bool is_query(std::string_view request);

/// What one stack tells of its group: no counts, hosts or variants. `signature` has its verdicts.
GroupDetail describe_stack(const Sample& sample, const Signature& signature);

}  // namespace crashfold
