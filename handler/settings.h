#pragma once

// What the environment and the program have said. It is copied early, since a crashing process's
// environment may be damaged or half changed.

#include "handler/system.h"
#include "proto/launchers.h"

enum { kLabelSize = 256, kMaxTags = 32, kMaxVariables = 16 };

/// Empty text is not set. Change them only through `run_alone`.
typedef struct {
  char project[kLabelSize];
  char release[kLabelSize];
  struct Identification who;
  char variables[kMaxVariables][kLabelSize];  ///< "NAME=VALUE"
  char tags[kMaxTags][kLabelSize];            ///< "key=value"
} Labels;

extern Labels labels;

/// Empty paths are not used.
typedef struct {
  const char* socket;
  const char* spool;
  bool hold;  ///< The listener wants to look at the process before it dies.
} Destination;

void read_environment(void);

/// Whether a rank's stack is wanted when its job is ended.
bool reports_termination(void);

bool reports_python_exceptions(void);

/// Looks at which daemon is there now. Async-signal-safe.
Destination choose_destination(void);

/// NULL removes a label. False, with no change, if it doesn't fit.
bool set_label(char label[kLabelSize], const char* text);
bool set_tag(const char* key, const char* value);
