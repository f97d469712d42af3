#include "proto/explanation.h"

#include "proto/json_fields.h"

namespace crashfold {

CRASHFOLD_JSON(RulesInForce);
CRASHFOLD_JSON(ShowRules);
template std::string to_json(const Explanation&);

}  // namespace crashfold
