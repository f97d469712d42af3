#include "proto/queries.h"

#include "proto/json_fields.h"

namespace crashfold {

CRASHFOLD_JSON(MatchStacks);
CRASHFOLD_JSON(Matches);
CRASHFOLD_JSON(FindSimilar);
CRASHFOLD_JSON(SimilarGroups);
CRASHFOLD_JSON(BreakDown);
CRASHFOLD_JSON(Breakdown);
template std::string to_json(const MatchedCrash&);

}  // namespace crashfold
