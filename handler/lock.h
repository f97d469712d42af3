#pragma once

#include <stdatomic.h>
#include <time.h>

#include "handler/system.h"

/// A lock that signal handlers may take, since its holder has its signals blocked.
typedef struct {
  atomic_bool held;
  SignalMask holders_mask;
} Lock;

static inline void acquire(Lock* lock) {
  const SignalMask mask = block_signals();
  // Sleeping, unlike yielding, lets a holder of lower priority run.
  const struct timespec pause = {.tv_nsec = 50000};
  while (atomic_exchange(&lock->held, true)) syscall(SYS_nanosleep, &pause, NULL);
  lock->holders_mask = mask;
}

static inline void release(Lock* lock) {
  const SignalMask mask = lock->holders_mask;
  atomic_store(&lock->held, false);
  set_signal_mask(mask);
}
