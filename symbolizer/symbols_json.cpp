#include "proto/json_fields.h"
#include "symbolizer/adding.h"

namespace crashfold {

CRASHFOLD_JSON(AddedBuild);
CRASHFOLD_JSON(StoredBuild);

}  // namespace crashfold
