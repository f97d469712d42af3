#include "handler/signal_stack.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

// The program's handlers run here too, and some read debug info. Untouched pages cost nothing.
enum { kGuardSize = 64 << 10, kUsableSize = 256 << 10, kMostSpares = 16 };

struct SignalStack {
  char guard[kGuardSize];
  char usable[kUsableSize - sizeof(ThreadStart)];
  ThreadStart start;
};

static pthread_key_t exit_key;
static atomic_bool is_prepared;
static THREAD_LOCAL SignalStack* own;
/// Mapping a stack would cost as much as all the rest of making a thread.
static _Atomic(SignalStack*) spares[kMostSpares];

static void on_thread_exit(void* stack) {
  stack_t previous;
  // This fails if the thread exits from a signal handler, and so may still be on the stack.
  if (sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &previous) != 0) return;
  if (!is_our_signal_stack(&previous)) sigaltstack(&previous, NULL);
  own = NULL;
  free_signal_stack(stack);
}

void prepare_signal_stacks(void) {
  is_prepared = pthread_key_create(&exit_key, on_thread_exit) == 0;
}

static SignalStack* map_stack(void) {
  SignalStack* stack = mmap(NULL, sizeof *stack, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) return NULL;
  mprotect(stack->guard, sizeof stack->guard, PROT_NONE);
  return stack;
}

SignalStack* new_signal_stack(ThreadStart start) {
  if (!is_prepared) return NULL;
  SignalStack* stack = NULL;
  for (size_t i = 0; i < kMostSpares && stack == NULL; ++i)
    stack = atomic_exchange(&spares[i], NULL);
  if (stack == NULL) stack = map_stack();
  if (stack != NULL) stack->start = start;
  return stack;
}

void free_signal_stack(SignalStack* stack) {
  for (size_t i = 0; i < kMostSpares && stack != NULL; ++i)
    stack = atomic_exchange(&spares[i], stack);
  if (stack != NULL) munmap(stack, sizeof *stack);
}

ThreadStart adopt_signal_stack(SignalStack* stack) {
  const ThreadStart start = stack->start;
  const stack_t ours = {.ss_sp = stack->usable, .ss_size = sizeof stack->usable};
  stack_t previous;
  // Few threads have a stack already, so asking first would cost most of them a system call.
  if (own == NULL && sigaltstack(&ours, &previous) == 0) {
    if ((previous.ss_flags & SS_DISABLE) != 0 && pthread_setspecific(exit_key, stack) == 0) {
      own = stack;
      return start;
    }
    sigaltstack(&previous, NULL);
  }
  free_signal_stack(stack);
  return start;
}

bool is_our_signal_stack(const stack_t* stack) {
  return own != NULL && stack->ss_sp == own->usable;
}
