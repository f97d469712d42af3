#pragma once

#include <string>
#include <vector>

#include "ingest/batch.h"
#include "ingest/delivery.h"
#include "ingest/stack_cache.h"
#include "report/caught.h"

namespace crashfold {

/// Crashes that were taken from live processes, and what became of them.
struct Caught : Delivered {
  Batch batch;      ///< With particulars.
  RuleTexts rules;  ///< The user's, by which to show them.

  /// Symbolizes and delivers `batch`. If it had to be spooled, `trouble` also says what to do.
  static Caught from(Batch batch, StackCache& cache, Delivery& delivery);

  /// Each crash's stack, then its other threads, with the verdicts on their functions.
  [[nodiscard]] std::vector<report::CaughtThread> threads() const;
};

}  // namespace crashfold
