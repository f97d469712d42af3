#pragma once

#include "proto/triage.h"
#include "report/terminal.h"

namespace crashfold::report {

/// A table of the entries. Empty if all that happened is that the group was opened.
std::string history_text(const GroupDetail& group, const Style& style);

std::string triaged_text(const Triage& request, const Triaged& result, const Style& style);

std::string regrouped_text(const Regrouped& result, bool dry_run, const Style& style);

/// "12 crashes in 3 groups, of which 1 goes with its notes and history"
std::string forgotten_text(const Forgotten& result);

}  // namespace crashfold::report
