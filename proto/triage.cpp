#include "proto/triage.h"

#include "proto/json_fields.h"

namespace crashfold {

const std::vector<std::string_view>& names_of(Action) {
  static const std::vector<std::string_view> names{"note",    "link",  "resolve", "ignore",
                                                   "reopen",  "merge", "unmerge", "split",
                                                   "unsplit", "undo"};
  return names;
}

CRASHFOLD_JSON(Triage);
CRASHFOLD_JSON(Triaged);
CRASHFOLD_JSON(Forget);
CRASHFOLD_JSON(Forgotten);
CRASHFOLD_JSON(Regroup);
CRASHFOLD_JSON(Regrouped);

}  // namespace crashfold
