// crashfold-unwind prints a process as a `Crash` in JSON. If it can't, it prints the reason and
// fails. See capture/unwind.h.

#include <unistd.h>

#include <csignal>

#include "proto/error.h"
#include "proto/json.h"
#include "unwind/helper/live.h"
#include "unwind/helper/post_mortem.h"

/// After this we die, which frees a live process: reading its memory can block as it does.
constexpr unsigned kDeadlineSeconds = 30;

int main(int argc, char** argv) {
  using namespace crashfold;
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGALRM, SIG_DFL);
  alarm(kDeadlineSeconds);
  try {
    if (argc != 2) fail("this is a part of crashfold, and no command of its own");
    const auto question = from_json<capture::Unwinding>(argv[1]);
    const Crash crash = question.pid != 0 ? unwind::unwind_live(question)
                                          : unwind::unwind_dump(Descriptor(STDIN_FILENO), question);
    write_all(STDOUT_FILENO, to_json(crash), "standard output");
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stdout);
    return 1;
  }
}
