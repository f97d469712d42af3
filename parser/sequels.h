#pragma once

// Finds the traces that stand close enough to be of one failure. correlate/sequels.h decides.

#include "parser/draft.h"

namespace crashfold {

/// Whether a trace that may be part of this one's failure is still being read.
bool has_open_sequel(const Draft& draft);

/// Takes over the traces after `draft` that belong to its failure, and drops them.
void absorb_sequels(Draft& draft);

}  // namespace crashfold
