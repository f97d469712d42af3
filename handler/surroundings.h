#pragma once

// What a maintainer asks for next, read as a report is made. For guarded work.

#include "handler/system.h"

typedef struct {
  char command[1024];
  char system[256];
  char test[256];
  bool is_death_test;  ///< GoogleTest has started this process in order to see it die.
} Surroundings;

void read_surroundings(Surroundings* surroundings);

/// For the child of a fork.
void note_fork(void);
