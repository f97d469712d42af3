#pragma once

// The loaded files that a trace runs through, found without the loader's lock.

#include <limits.h>
#include <link.h>

#include "handler/unwind.h"

typedef struct {
  const struct link_map* map;
  uintptr_t address;  ///< Of some code in it.
  uintptr_t bias;
  const char* variables;  ///< Its last writable segment.
  size_t variables_size;
  bool is_program;
  uint8_t build_id[64];
  uint8_t build_id_size;
  char path[PATH_MAX];
} Module;

typedef struct {
  Module list[kWireMaxModules];
  size_t count;
  uint8_t of_frame[kWireMaxFrames];  ///< A position in `list`, or kWireNone.
} Modules;

/// Chooses how to find modules. It takes the loader's lock, so it runs at start-up.
void prepare_modules(void);

/// Reads the loader's tables and each module's headers. For guarded work.
void find_modules(const Trace* trace, Modules* modules);

/// The loader's entry for the module that holds `address`, or NULL.
const struct link_map* module_at(uintptr_t address);

typedef struct {
  uintptr_t start;
  size_t size;
} Symbol;

/// What a module exports under `name`, or zeros. `dlsym` would take the loader's lock.
Symbol find_symbol(const Module* module, const char* name);
