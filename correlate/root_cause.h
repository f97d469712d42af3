#pragma once

#include "proto/job.h"

namespace crashfold {

/// Why a job ended: tells its cause from the victims, the clean-up and the errors that it survived.
/// The cause has its stack's signature, or none if it was made of last words.
JobVerdict judge_job(const JobRecord& record);

}  // namespace crashfold
