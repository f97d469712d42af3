#pragma once

#include <string>
#include <string_view>

#include "os/user.h"
#include "proto/requests.h"
#include "store/store.h"

namespace crashfold {

/// Who sent a request to a daemon.
struct Caller {
  User user;
  bool may_query = false;  ///< Anyone may submit.
  bool is_shared = false;  ///< Other users submit too, and may have made up what is stored.
  std::span<const std::string> source_roots;  ///< The only folders to show source from.
};

/// The use cases, on one database. The command line and the daemon share them. Use one from one
/// thread at a time. Every call throws `Error` if it fails.
class Service {
 public:
  Service(const Path& database, store::Access access);

  /// Signs the stacks that the store doesn't know, and returns after the commit.
  Receipt handle(const Submit& request);
  GroupList handle(const ListGroups& request);
  GroupDetail handle(const ShowGroup& request);
  Breakdown handle(const BreakDown& request);
  Matches handle(const MatchStacks& request);
  SimilarGroups handle(const FindSimilar& request);
  MissingModules handle(const ListMissing& request);
  StoredStacks handle(const FindStacks& request);
  Moves handle(const ImproveStacks& request);

  /// The same, from a request's JSON to its result's. Throws `BadRequest` for one that can't be
  /// read.
  std::string handle_json(std::string_view request, const Caller& caller);

 private:
  Store store_;
};

/// Signs stacks as a store would, with their verdicts. Needs no database.
std::vector<Signature> sign_stacks(const std::vector<Sample>& stacks);

/// What one stack tells of its group: no counts, hosts or variants. `signature` has its verdicts.
GroupDetail describe_stack(const Sample& sample, const Signature& signature);

}  // namespace crashfold
