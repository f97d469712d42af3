#include "unwind/helper/seizure.h"

#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <set>
#include <utility>

#include "capture/process.h"
#include "proto/error.h"

namespace crashfold::unwind {
namespace {

constexpr std::chrono::seconds kStopLimit{1};

/// Linux restarts most calls that a stop interrupts, but fails these with EINTR, which a program
/// without signal handlers has no reason to expect.
void restart_interrupted_call([[maybe_unused]] pid_t thread) {
#ifdef __x86_64__
  constexpr std::array kNotRestarted{
      SYS_epoll_wait,   SYS_epoll_pwait, SYS_rt_sigtimedwait, SYS_semop, SYS_semtimedop,
      SYS_io_getevents, SYS_accept,      SYS_accept4,         SYS_read,  SYS_readv,
      SYS_recvfrom,     SYS_recvmsg,     SYS_recvmmsg,        SYS_write, SYS_writev,
      SYS_sendto,       SYS_sendmsg};
  constexpr long long kRestartUnlessHandled = -514;  // The kernel's ERESTARTNOHAND.
  user_regs_struct registers{};
  if (ptrace(PTRACE_GETREGS, thread, nullptr, &registers) == 0 &&
      static_cast<long long>(registers.rax) == -EINTR &&
      std::ranges::count(kNotRestarted, static_cast<int>(registers.orig_rax)) > 0) {
    registers.rax = kRestartUnlessHandled;
    ptrace(PTRACE_SETREGS, thread, nullptr, &registers);
  }
#endif
}

}  // namespace

Seizure::Seizure(pid_t pid) {
  std::set<pid_t> tried;
  int error = ESRCH;
  // A thread can start another until it is stopped itself.
  for (bool found_more = true; std::exchange(found_more, false);) {
    for (const pid_t id : capture::threads_of(pid)) {
      if (!tried.insert(id).second) continue;
      if (ptrace(PTRACE_SEIZE, id, nullptr, nullptr) != 0) {
        error = errno;
        continue;
      }
      ptrace(PTRACE_INTERRUPT, id, nullptr, nullptr);
      threads_.insert(id == pid ? threads_.begin() : threads_.end(), {id});
      found_more = true;
    }
    if (found_more) await_stops();
  }
  if (threads_.empty()) fail("{}", capture::ptrace_refusal(pid, error));
}

void Seizure::await_stops() {
  const auto deadline = std::chrono::steady_clock::now() + kStopLimit;
  while (!std::ranges::all_of(threads_, &Thread::stopped) &&
         std::chrono::steady_clock::now() < deadline) {
    int status = 0;
    const auto thread =
        std::ranges::find(threads_, waitpid(-1, &status, __WALL | WNOHANG), &Thread::id);
    if (thread == threads_.end()) {
      usleep(200);
    } else if (!WIFSTOPPED(status)) {
      threads_.erase(thread);
    } else {
      *thread = {thread->id, true, status};
      if (status >> 8 == (PTRACE_EVENT_STOP << 8 | SIGTRAP)) restart_interrupted_call(thread->id);
    }
  }
}

Seizure::~Seizure() {
  for (const Thread& thread : threads_) {
    const bool holds_signal = thread.stopped && thread.status >> 16 == 0;
    ptrace(PTRACE_DETACH, thread.id, nullptr, long{holds_signal ? WSTOPSIG(thread.status) : 0});
  }
}

}  // namespace crashfold::unwind
