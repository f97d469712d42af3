#pragma once

// The conditions under which a report is made: one thread at a time, on a stack of our own, with
// other signals blocked, a deadline, and a way back from reading bad memory.

#include "handler/system.h"

/// Runs `work` so, and leaves errno, the signal mask and the signal stack as they were. Only such
/// work may use the library's static buffers.
void run_guarded(void (*work)(void* argument), void* argument);

/// Runs `work` while no guarded work does, with signals blocked.
void run_alone(void (*work)(void* argument), void* argument);

/// Within guarded work, runs `step` and abandons it if it faults or the deadline passes. False if
/// it was abandoned. After the deadline, each further step gets a moment.
bool attempt(void (*step)(void* argument), void* argument);

/// Moves the deadline, within guarded work.
void set_deadline(int seconds);

/// For the signal handler. If this thread is doing guarded work, the signal is about that work:
/// then this abandons its step, or returns true if it is between steps.
bool interrupt_guarded_work(void);

/// For the child of a fork, which lacks the thread that may have been at work.
void reset_guard(void);
