#pragma once

// A signal, and what its registers say. All that depends on the processor is behind this header.

#include <ucontext.h>

#include "handler/system.h"

typedef struct {
  int signal;
  int code;
  uintptr_t address;  ///< If `code` is positive, as it is when the kernel raised the signal.
  uintptr_t pc;
  uintptr_t sp;
  ucontext_t* context;  ///< Valid while the signal's handler runs.
} Fault;

Fault describe_fault(int signal, const siginfo_t* info, ucontext_t* context);

bool is_stack_overflow(const Fault* fault);

/// Whether the kernel could have put a signal's frame on the stack that was interrupted.
bool has_room_for_handler(const Fault* fault);

/// Whether it came from fetching an instruction, as after a call through a bad pointer.
bool is_bad_jump(const Fault* fault);

/// Makes the context of a bad jump that of its caller, inside the call. Returns the new pc.
uintptr_t step_out(const Fault* fault);
/// Undoes `step_out`.
void restore_registers(const Fault* fault);

/// Calls `function` on the stack that ends at `top`, in a way that an unwinder can follow back.
void call_on_stack(void (*function)(void), void* top);
