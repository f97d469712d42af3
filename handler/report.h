#pragma once

#include "handler/modules.h"

/// All that is known of one crash or error.
typedef struct {
  const Fault* fault;  ///< NULL for an error that the program survives.
  bool is_overflow;
  Trace trace;
  Modules modules;
  char message[4096];
  char exception[1024];
  char thread[16];
  pid_t pid;
} Report;
