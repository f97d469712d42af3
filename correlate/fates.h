#pragma once

#include <span>

#include "proto/job.h"

namespace crashfold {

/// What a death has to do with the job's end.
enum class Part : std::uint8_t { cause, other, secondary, survived };

/// Sums a job's deaths up by group and by host. `parts` has one for each.
void add_fates(const JobRecord& record, std::span<const Part> parts, JobVerdict& verdict);

}  // namespace crashfold
