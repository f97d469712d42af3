#include "handler/fault.h"

#define FUNCTION(name, body)                                                 \
  __asm__(".pushsection .text\n.p2align 4\n.globl " #name "\n.hidden " #name \
          "\n"                                                               \
          ".type " #name ", %function\n" #name ":\n.cfi_startproc\n" body    \
          ".cfi_endproc\n.size " #name ", .-" #name "\n.popsection\n")

#if defined(__x86_64__)

#define PC(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define SP(context) ((context)->uc_mcontext.gregs[REG_RSP])
typedef greg_t Register;

static uintptr_t pop_return_address(ucontext_t* context) {
  SP(context) += sizeof(uintptr_t);
  return ((const uintptr_t*)SP(context))[-1];
}

FUNCTION(call_on_stack,
         "push %rbp\n"
         ".cfi_def_cfa_offset 16\n"
         ".cfi_offset %rbp, -16\n"
         "mov %rsp, %rbp\n"
         ".cfi_def_cfa_register %rbp\n"
         "mov %rsi, %rsp\n"
         "call *%rdi\n"
         "leave\n"
         ".cfi_def_cfa %rsp, 8\n"
         "ret\n");

#elif defined(__aarch64__)

#define PC(context) ((context)->uc_mcontext.pc)
#define SP(context) ((context)->uc_mcontext.sp)
typedef unsigned long long Register;

static uintptr_t pop_return_address(ucontext_t* context) { return context->uc_mcontext.regs[30]; }

FUNCTION(call_on_stack,
         "stp x29, x30, [sp, -16]!\n"
         ".cfi_def_cfa_offset 16\n"
         ".cfi_offset x29, -16\n"
         ".cfi_offset x30, -8\n"
         "mov x29, sp\n"
         ".cfi_def_cfa_register x29\n"
         "mov sp, x1\n"
         "blr x0\n"
         "mov sp, x29\n"
         "ldp x29, x30, [sp], 16\n"
         ".cfi_def_cfa sp, 0\n"
         ".cfi_restore x29\n"
         ".cfi_restore x30\n"
         "ret\n");

#else
#error "libcrashfold supports x86-64 and aarch64"
#endif

enum {
  kRedZone = 128,
  kSignalFrame = 4096,
  kFarthestProbe = 64 << 10,  // How far below its stack pointer a function touches the stack.
  kLargestFrame = 64 << 20,
};

/// Overwrites the word, so it is only for the dead part of a stack.
static bool is_writable(uintptr_t address) {
  return syscall(SYS_rt_sigprocmask, SIG_BLOCK, NULL, address, sizeof(SignalMask)) == 0;
}

Fault describe_fault(int signal, const siginfo_t* info, ucontext_t* context) {
  return (Fault){.signal = signal,
                 .code = info->si_code,
                 .address = info->si_code > 0 ? (uintptr_t)info->si_addr : 0,
                 .pc = PC(context),
                 .sp = SP(context),
                 .context = context};
}

bool has_room_for_handler(const Fault* fault) {
  const uintptr_t top = fault->sp - kRedZone - sizeof(SignalMask);
  return is_writable(top) && is_writable(top - kSignalFrame);
}

bool is_stack_overflow(const Fault* fault) {
  if (fault->signal != SIGSEGV || fault->code <= 0 || is_bad_jump(fault)) return false;
  if (fault->address <= fault->sp) return fault->sp - fault->address <= kFarthestProbe;
  // A function moves the stack pointer past the end first, and then faults anywhere in its frame.
  return fault->address - fault->sp <= kLargestFrame && !has_room_for_handler(fault);
}

bool is_bad_jump(const Fault* fault) {
  return (fault->signal == SIGSEGV || fault->signal == SIGBUS) && fault->code > 0 &&
         fault->address == fault->pc;
}

uintptr_t step_out(const Fault* fault) {
  PC(fault->context) = (Register)(pop_return_address(fault->context) - 1);
  return PC(fault->context);
}

void restore_registers(const Fault* fault) {
  PC(fault->context) = (Register)fault->pc;
  SP(fault->context) = (Register)fault->sp;
}
