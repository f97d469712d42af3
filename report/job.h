#pragma once

#include <string>

#include "proto/job.h"
#include "report/terminal.h"

namespace crashfold::report {

/// Why a job ended, in one sentence with no full stop: "rank 2 on node07 died of SIGSEGV in…".
std::string reason_text(const JobVerdict& verdict);

/// The verdict, the cause's stack, what followed, and the evidence.
std::string verdict_text(const JobVerdict& verdict, const Style& style);

/// A table of the ways in which its processes ended, the earliest first.
std::string timeline_text(const JobVerdict& verdict, const Style& style);

}  // namespace crashfold::report
