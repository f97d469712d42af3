#pragma once

#include "handler/modules.h"
#include "handler/surroundings.h"

/// All that is known of one crash or error.
typedef struct {
  const Fault* fault;  ///< NULL where no signal came,
  const char* kind;    ///< and then this says what did.
  Surroundings setting;
  bool is_overflow;
  Trace trace;
  Modules modules;
  char message[4096];
  char exception[1024];
  char thread[16];
  pid_t pid;
} Report;
