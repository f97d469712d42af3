#pragma once

// The index that finds stacks that are like another. It names stacks and not groups, so moving a
// stack leaves it right. All of these need a transaction.

#include <string_view>
#include <vector>

#include "proto/group.h"
#include "store/query/index_writer.h"
#include "store/record/stacks.h"

namespace crashfold::store {

/// Enters a stack, in place of what was entered for it before. `signature` has its verdicts.
void index_stack(Connection& db, IndexWriter& index, Id stack, const Crash& symbolized,
                 const Signature& signature);

/// Removes every trace of a stack's frames from the index.
void unindex_stack(Connection& db, Id stack);

/// The five groups, other than `own`, with the stacks that are most like `outline`, the nearest
/// first. Reads a bounded number of rows, whatever the size of the store.
std::vector<Similar> similar_to_outline(Connection& db, std::string_view outline,
                                        std::string_view own);

/// The same for the newest stack of `group`.
std::vector<Similar> similar_to_group(Connection& db, const std::string& group);

}  // namespace crashfold::store
