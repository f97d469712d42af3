#pragma once

// The files behind a trace's modules.

#include "handler/modules.h"

typedef struct {
  int list[kWireMaxModules];
  size_t count;
  uint8_t of_module[kWireMaxModules];  ///< A position in `list`, or kWireNone.
} Descriptors;

/// Makes each module's path absolute, and writes the program's to `program`.
void complete_paths(Modules* modules, char program[PATH_MAX]);

/// Opens those that can be opened, for a daemon that couldn't. Leaves one descriptor free.
void open_modules(const Modules* modules, Descriptors* descriptors);
void close_modules(Descriptors* descriptors);
