#include "capture/child.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <utility>

#include "capture/command.h"
#include "proto/error.h"

namespace crashfold::capture {
namespace {

using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

constexpr int kNotExecutable = 126;
constexpr int kNotFound = 127;

/// All but those with which a terminal stops a background job, us included. A real fault of ours
/// kills us even though its signal is blocked.
sigset_t passed_signals() {
  sigset_t signals;
  sigfillset(&signals);
  sigdelset(&signals, SIGTTIN);
  sigdelset(&signals, SIGTTOU);
  return signals;
}

/// Lets `signal` do to us what it does by default.
void suffer(int signal) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  // Going round libc also removes libcrashfold's handler, which would report this as our crash.
  const std::array<long, 4> default_action{};
  syscall(SYS_rt_sigaction, signal, default_action.data(), nullptr, _NSIG / CHAR_BIT);
  raise(signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  pthread_sigmask(SIG_BLOCK, &only, nullptr);
}

[[noreturn]] void become(std::vector<std::string> command) {
  execvp(command[0].c_str(), argv_of(command).data());
  const int error = errno;
  const bool was_sought = error == ENOENT && command[0].find('/') == std::string::npos;
  fmt::print(stderr, "crashfold: {}: {}\n", command[0],
             was_sought ? "command not found" : std::generic_category().message(error));
  _exit(error == ENOENT ? kNotFound : kNotExecutable);
}

}  // namespace

Child::Child(const std::vector<std::string>& command, const Environment& variables, StderrTap& tap,
             const StderrTap* output_tap)
    : tap_(tap) {
  const sigset_t signals = passed_signals();
  sigset_t inherited_mask;
  sigprocmask(SIG_BLOCK, &signals, &inherited_mask);
  const auto inherited_reaping = std::signal(SIGCHLD, SIG_DFL);
  signals_ = Descriptor(signalfd(-1, &signals, SFD_CLOEXEC));
  const pid_t parent = getpid();
  pid_ = signals_ ? fork() : -1;
  if (pid_ < 0) fail_errno("{}", command.front());
  if (pid_ > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) raise(SIGKILL);
  tap.redirect();
  if (output_tap != nullptr) output_tap->redirect();
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  std::signal(SIGCHLD, inherited_reaping);
  sigprocmask(SIG_SETMASK, &inherited_mask, nullptr);
  become(command);
}

std::optional<int> Child::wait(std::optional<milliseconds> limit) {
  const Clock::time_point deadline = limit ? Clock::now() + *limit : Clock::time_point::max();
  while (true) {
    if (int status = 0; waitpid(pid_, &status, WNOHANG | WUNTRACED) == pid_) {
      if (!WIFSTOPPED(status)) return status;
      // The shell watches us, not it. Whoever sends it SIGSTOP will also continue it directly.
      if (std::exchange(asked_to_stop_, false) || WSTOPSIG(status) == SIGTSTP) suffer(SIGTSTP);
    }
    const auto left = std::chrono::ceil<milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) return std::nullopt;
    pollfd ready{signals_.get(), POLLIN};
    if (poll(&ready, 1, static_cast<int>(std::min<long>(left, INT_MAX))) > 0) pass_on_signal();
  }
}

void Child::pass_on_signal() {
  signalfd_siginfo info{};
  if (read(signals_.get(), &info, sizeof info) != sizeof info) return;
  const int signal = static_cast<int>(info.ssi_signo);
  if (signal == SIGTSTP || signal == SIGCONT) asked_to_stop_ = signal == SIGTSTP;
  if (signal == SIGWINCH) tap_.copy_window_size();
  // The terminal signals the whole group, except that a hang-up goes to the session's leader.
  const bool reached_it = info.ssi_code == SI_KERNEL && (signal != SIGHUP || getsid(0) != getpid());
  const bool is_its_own = static_cast<pid_t>(info.ssi_pid) == pid_;
  if (signal == SIGCHLD || is_its_own || (reached_it && signal != SIGWINCH)) return;
  if (info.ssi_code == SI_QUEUE) {
    sigqueue(pid_, signal, {.sival_ptr = reinterpret_cast<void*>(info.ssi_ptr)});
  } else {
    kill(pid_, signal);
  }
}

void Child::terminate(milliseconds grace) {
  const Clock::time_point deadline = Clock::now() + grace;
  std::vector<pid_t> family = family_of(pid_);
  for (const int signal : {SIGTERM, SIGCONT}) {
    for (const pid_t pid : family) kill(pid, signal);
  }
  const bool ended = wait(grace).has_value();
  const auto has_ended = [](pid_t pid) {
    const std::string state = status_field(pid, "State");
    return state.empty() || state.starts_with('Z');
  };
  while (std::erase_if(family, has_ended), !family.empty() && Clock::now() < deadline) {
    usleep(10'000);
  }
  for (const pid_t pid : family) kill(pid, SIGKILL);
  if (!ended) wait(grace);
}

void end_like(int status) {
  if (WIFSIGNALED(status)) {
    // A core limit of 0 wouldn't stop a core that is piped to a program.
    prctl(PR_SET_DUMPABLE, 0);
    suffer(WTERMSIG(status));
  }
  // The first process of a container can't be killed by its own signal.
  _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

}  // namespace crashfold::capture
