#pragma once

#include <optional>

#include "proto/job.h"

namespace crashfold {

/// The one rank that the others waited for, if the record shows it: the rank that a timeout names,
/// the only one that didn't time out, or the only one that was captured somewhere else.
std::optional<std::int64_t> silent_rank(const JobRecord& record);

}  // namespace crashfold
