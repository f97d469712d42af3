#pragma once

// One failure often prints several stacks: a second handler's, a logger's echo, a rethrow's, and
// those of the languages that an exception passed through. They are one crash.

#include "parser/draft.h"

namespace crashfold {

/// Whether a trace that may be part of this one's failure is still being read.
bool has_open_sequel(const Draft& draft);

/// Takes over the traces after `draft` that belong to its failure, and drops them.
void absorb_sequels(Draft& draft);

}  // namespace crashfold
