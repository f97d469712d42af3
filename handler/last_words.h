#pragma once

// Why a program called `abort`, as its C and C++ runtimes still have it in memory.

#include "handler/report.h"

/// Looks up what the other two need, which they couldn't do safely.
void prepare_last_words(void);

/// Whether the signal on top of `trace` was raised by `abort`, which goes on to end the process
/// even if a handler returns.
bool is_in_abort(const Trace* trace);

/// Fills in `message` and `exception`, given the trace and the modules. For guarded work.
void read_last_words(Report* report);
