#pragma once

// A thread can handle the overflow of its stack only on another stack.

#include "handler/system.h"

typedef struct SignalStack SignalStack;

/// What a new thread is to run. It travels in the thread's signal stack, to save an allocation.
typedef struct {
  void* function;
  void* argument;
} ThreadStart;

void prepare_signal_stacks(void);

/// NULL if there is no memory for one, or before `prepare_signal_stacks`.
SignalStack* new_signal_stack(ThreadStart start);
void free_signal_stack(SignalStack* stack);

/// Gives `stack` to the calling thread until it exits, or frees it if the thread has one already.
ThreadStart adopt_signal_stack(SignalStack* stack);

bool is_our_signal_stack(const stack_t* stack);
