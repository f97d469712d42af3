#include "handler/dispatch.h"

#include <errno.h>
#include <sys/prctl.h>

#include "handler/actions.h"
#include "handler/guard.h"
#include "handler/reporter.h"
#include "handler/signal_stack.h"

/// The last fault whose handler returned on this thread.
static THREAD_LOCAL Fault last_handled;

/// A handler that raises its own blocked signal gets it on returning: at the same instruction, but
/// without the kernel's details.
static void recall_details(Fault* fault) {
  if (fault->code <= 0 && fault->signal == last_handled.signal && fault->pc == last_handled.pc &&
      fault->sp == last_handled.sp) {
    fault->code = last_handled.code;
    fault->address = last_handled.address;
  }
}

/// qemu-user 7 takes a queued fault for one of its own, and aborts. It also refuses this request.
static bool is_emulated(void) { return syscall(SYS_prctl, PR_GET_SECCOMP, 0, 0, 0, 0) < 0; }

/// Steps aside: the same signal arrives again as our handler returns, and meets `action`. So a
/// trace that it prints, the wait status and the core dump are those of the fault itself.
static void hand_over(const Fault* fault, siginfo_t* info, const struct sigaction* action) {
  block_signals();
  __sigaction(fault->signal, action, NULL);
  sigdelset(&fault->context->uc_sigmask, fault->signal);
  if (is_emulated() ||
      syscall(SYS_rt_tgsigqueueinfo, getpid(), thread_id(), fault->signal, info) != 0) {
    syscall(SYS_tgkill, getpid(), thread_id(), fault->signal);
  }
}

/// Without our signal stack, the kernel would have found no room for the program's handler.
static bool is_out_of_stack(const Fault* fault, const struct sigaction* action) {
  const stack_t* stack = &fault->context->uc_stack;
  const bool runs_on_it = (uintptr_t)fault - (uintptr_t)stack->ss_sp < stack->ss_size;
  const bool asked_for_it = (action->sa_flags & SA_ONSTACK) != 0 && !is_our_signal_stack(stack);
  return runs_on_it && !asked_for_it && is_stack_overflow(fault) && !has_room_for_handler(fault);
}

/// The kernel drops a signal that is sent to a container's first process and has no handler.
static bool is_immune(const Fault* fault) { return fault->code == SI_USER && getpid() == 1; }

void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  if (interrupt_guarded_work()) return;
  const int saved_errno = errno;
  Fault fault = describe_fault(signal, info, context);
  recall_details(&fault);
  const struct sigaction action = claim_action(signal);
  const bool is_ignored = action.sa_handler == SIG_IGN && fault.code <= 0;
  const bool has_handler = action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
  const bool can_run = has_handler && !is_out_of_stack(&fault, &action);

  if (can_run && !never_recovers(&action)) {
    errno = saved_errno;
    call_programs_handler(&action, &fault, info);
    last_handled = fault;
    if (signal == SIGABRT) report_if_aborting(&fault);
    return;
  }
  if (can_run || (!is_ignored && !is_immune(&fault))) {
    report_death(&fault);
    hand_over(&fault, info, can_run ? &action : &(struct sigaction){.sa_handler = SIG_DFL});
  }
  errno = saved_errno;
}
