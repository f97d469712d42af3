// Segfaults. Given a command line of Crashpad's handler, it first has that dump this process.

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <vector>

namespace {

std::vector<char*> command;

/// What `--trace-parent-with-exception` points to.
struct ExceptionInformation {
  siginfo_t* info;
  void* context;
  pid_t thread;
} exception;

void dump(int /*signal*/, siginfo_t* info, void* context) {
  exception = {info, context, getpid()};
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  if (fork() == 0) _exit(execv(command[0], command.data()));
  wait(nullptr);
  _exit(1);
}

}  // namespace

int* volatile nowhere;
void fault() { *nowhere = 1; }

int main(int count, char** words) {
  std::string flag = "--trace-parent-with-exception=" +
                     std::to_string(reinterpret_cast<unsigned long>(&exception));
  if (count > 1) {
    command.assign(words + 1, words + count);
    command.insert(command.end(), {flag.data(), nullptr});
    struct sigaction action{};
    action.sa_sigaction = dump;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, nullptr);
  }
  fault();
}
