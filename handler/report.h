#pragma once

#include "cpython/frames.h"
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
  struct PythonStack python;
  /// An exception that Python has raised, in place of a stack: fields of a record.
  const char* fields;
  size_t fields_size;
  char message[4096];
  char exception[1024];
  char thread[16];
  pid_t pid;
} Report;
