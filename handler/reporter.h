#pragma once

// Makes reports. A process reports its death once, however many threads and signals take part.
// All of this is async-signal-safe.

#include "handler/unwind.h"

/// Calls the program's handler for `fault`. Should the process die before that handler returns or
/// jumps away, `fault` is what gets reported, and not the `abort` or `raise` that follows from it.
void call_programs_handler(const struct sigaction* action, const Fault* fault, siginfo_t* info);

/// The process is about to die of `fault`.
void report_death(const Fault* fault);

/// The process is about to end. That is a crash if this thread is handling a fatal signal.
void report_if_handling(void);

/// The program's handler for this SIGABRT has returned. That is a crash if `abort` raised it.
void report_if_aborting(const Fault* fault);

/// `call` is about to have the launcher kill the job. If this thread is handling a fatal signal,
/// that is what gets reported.
void report_job_abort(Call call);

/// An error that the program survives. False if nothing took the report.
bool report_error(Call call, const char* message);

/// A crash that is described already, by these fields of a record.
bool report_fields(const char* bytes, size_t size);

/// For the child of a fork, whose parent's signals aren't its own.
void reset_reporter(void);
