#include "handler/reporter.h"

#include <sys/prctl.h>

#include "handler/actions.h"
#include "handler/delivery.h"
#include "handler/guard.h"
#include "handler/last_words.h"
#include "handler/python.h"

enum { kMostNestedHandlers = 4 };

/// This thread's calls of the program's handlers that haven't returned. One that jumped away leaves
/// its entry behind, so an entry counts only if the unwinder finds its call on the stack.
static THREAD_LOCAL struct {
  Call calls[kMostNestedHandlers];
  const Fault* faults[kMostNestedHandlers];
  unsigned next;
} handling;

static Report report;
static pid_t dead_process;

typedef struct {
  Call call;
  const char* kind;
  const char* message;
  bool delivered;
} Error;

static size_t slot_for(Call call) {
  for (size_t i = 0; i < kMostNestedHandlers; ++i) {
    if (handling.calls[i].frame_address == call.frame_address) return i;
  }
  return handling.next++ % kMostNestedHandlers;
}

__attribute__((noinline)) void call_programs_handler(const struct sigaction* action,
                                                     const Fault* fault, siginfo_t* info) {
  const size_t slot = slot_for(THIS_CALL());
  handling.faults[slot] = fault;
  handling.calls[slot] = THIS_CALL();
  // The kernel passes all three even without SA_SIGINFO, and old programs rely on that.
  action->sa_sigaction(fault->signal, info, fault->context);
  handling.calls[slot].return_address = 0;
}

static bool may_be_handling(void) {
  for (size_t i = 0; i < kMostNestedHandlers; ++i) {
    if (handling.calls[i].return_address != 0) return true;
  }
  return false;
}

static void begin_report(const Fault* fault) {
  report.fault = fault;
  report.is_overflow = fault != NULL && is_stack_overflow(fault);
  report.python.count = report.fields_size = 0;
  report.python.problem = NULL;
  report.kind = report.fields = "";
  report.message[0] = '\0';
  report.exception[0] = '\0';
  report.pid = getpid();
  read_surroundings(&report.setting);
  syscall(SYS_prctl, PR_GET_NAME, report.thread, 0, 0, 0);
}

/// Reports the first of the faults that this thread is handling, or else `latest`, if there is one.
static void make_death_report(void* latest) {
  if (dead_process == getpid()) return;
  const int slot = may_be_handling() ? outermost_call(handling.calls, kMostNestedHandlers) : -1;
  const Fault* fault = slot >= 0 ? handling.faults[slot] : latest;
  if (fault == NULL) return;
  dead_process = getpid();
  begin_report(fault);
  if (report.setting.is_death_test) return;
  trace_fault(fault, &report.trace);
  find_modules(&report.trace, &report.modules);
  read_python(&report);
  if (fault->signal == SIGABRT) read_last_words(&report);
  deliver(&report);
}

static void make_abort_report(void* fault) {
  trace_fault(fault, &report.trace);
  if (is_in_abort(&report.trace)) make_death_report(fault);
}

static void copy_message(void* message) {
  copy_text(report.message, sizeof report.message, message);
}

static void make_error_report(void* argument) {
  Error* error = argument;
  begin_report(NULL);
  report.kind = error->kind;
  if (error->message != NULL) attempt(copy_message, (void*)error->message);
  trace_call(error->call, &report.trace);
  find_modules(&report.trace, &report.modules);
  read_python(&report);
  error->delivered = deliver(&report);
}

static void make_job_abort_report(void* error) {
  make_death_report(NULL);
  if (dead_process == getpid()) return;
  dead_process = getpid();
  make_error_report(error);
}

void report_job_abort(Call call) {
  run_guarded(make_job_abort_report, &(Error){.call = call, .kind = "MPI_Abort"});
}

typedef struct {
  const char* bytes;
  size_t size;
  bool delivered;
} Fields;

static void make_fields_report(void* argument) {
  Fields* fields = argument;
  begin_report(NULL);
  report.trace.count = report.modules.count = 0;
  report.trace.tail_missing = false;
  report.fields = fields->bytes;
  report.fields_size = fields->size;
  fields->delivered = deliver(&report);
}

bool report_fields(const char* bytes, size_t size) {
  Fields fields = {bytes, size};
  run_guarded(make_fields_report, &fields);
  return fields.delivered;
}

void report_death(const Fault* fault) { run_guarded(make_death_report, (void*)fault); }

void report_if_handling(void) {
  if (may_be_handling() && owns_signals()) run_guarded(make_death_report, NULL);
}

void report_if_aborting(const Fault* fault) { run_guarded(make_abort_report, (void*)fault); }

bool report_error(Call call, const char* message) {
  Error error = {call, "non-fatal", message};
  run_guarded(make_error_report, &error);
  return error.delivered;
}

void reset_reporter(void) {
  for (size_t i = 0; i < kMostNestedHandlers; ++i) handling.calls[i].return_address = 0;
}
