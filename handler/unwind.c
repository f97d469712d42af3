#include "handler/unwind.h"

#include <unwind.h>

#include "handler/guard.h"

enum {
  kMostSkippedFrames = 1024,
  kContextOffset = 128,  // At most this far into a signal's frame lies its context.
};

typedef struct {
  const Fault* fault;  ///< The trace starts at this,
  Call call;           ///< or at this.
  Trace* trace;
  uintptr_t first_pc;
  uintptr_t previous_frame;
  size_t skipped;
  bool started;
} Walk;

typedef struct {
  const Call* calls;
  size_t count;
  size_t frames;
  int found;
} Search;

static bool is_call(struct _Unwind_Context* context, Call call) {
  return _Unwind_GetIP(context) == call.return_address &&
         _Unwind_GetCFA(context) == call.frame_address;
}

static bool is_start(const Walk* walk, struct _Unwind_Context* context) {
  if (walk->fault == NULL) return is_call(context, walk->call);
  // Nested signals may interrupt the same instruction, so the frame must be this signal's.
  return _Unwind_GetIP(context) == walk->first_pc &&
         (uintptr_t)walk->fault->context - walk->previous_frame <= kContextOffset;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context* context, void* argument) {
  Walk* walk = argument;
  Trace* trace = walk->trace;
  if (!walk->started) {
    walk->started = is_start(walk, context);  // That frame is in the trace already.
    walk->previous_frame = _Unwind_GetCFA(context);
    return ++walk->skipped < kMostSkippedFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
  }
  int interrupted = 0;
  const uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
  trace->frames[trace->count - 1].stack_top = _Unwind_GetCFA(context);
  if (address == 0) return _URC_END_OF_STACK;
  if (trace->count == kWireMaxFrames) {
    trace->tail_missing = true;
    return _URC_END_OF_STACK;
  }
  // A signal that the program is handling further down is part of this stack, not its top.
  if (interrupted) trace->frames[trace->count - 1].pc = kWireAdjusted;
  trace->frames[trace->count++] = (Frame){address, interrupted ? kWireAdjusted : kWireReturned};
  return _URC_NO_REASON;
}

static void walk_stack(void* argument) {
  Walk* walk = argument;
  if (walk->fault != NULL && is_bad_jump(walk->fault)) {
    walk->first_pc = step_out(walk->fault);
    walk->trace->frames[walk->trace->count++] = (Frame){walk->first_pc + 1, kWireReturned};
  }
  _Unwind_Backtrace(add_frame, walk);
}

static void trace_from(Frame first, Walk walk) {
  walk.first_pc = first.address;
  walk.trace->frames[0] = first;
  walk.trace->count = 1;
  walk.trace->tail_missing = false;
  if (!attempt(walk_stack, &walk) || !walk.started) walk.trace->tail_missing = true;
}

void trace_fault(const Fault* fault, Trace* trace) {
  trace_from((Frame){fault->pc, kWireInterrupted}, (Walk){.fault = fault, .trace = trace});
  if (is_bad_jump(fault)) restore_registers(fault);
}

void trace_call(Call call, Trace* trace) {
  trace_from((Frame){call.return_address, kWireReturned}, (Walk){.call = call, .trace = trace});
}

static _Unwind_Reason_Code match_frame(struct _Unwind_Context* context, void* argument) {
  Search* search = argument;
  for (size_t i = 0; i < search->count; ++i) {
    if (search->calls[i].return_address != 0 && is_call(context, search->calls[i])) {
      search->found = (int)i;
    }
  }
  return ++search->frames < kMostSkippedFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void search_stack(void* search) { _Unwind_Backtrace(match_frame, search); }

int outermost_call(const Call* calls, size_t count) {
  Search search = {.calls = calls, .count = count, .found = -1};
  attempt(search_stack, &search);
  return search.found;
}

void prepare_unwinder(void) {
  Search one_frame = {.frames = kMostSkippedFrames};
  search_stack(&one_frame);
}
