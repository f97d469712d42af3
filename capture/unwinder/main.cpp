// crashfold-unwind PID prints the process as a `Crash` in JSON. If it can't, it prints the reason
// and fails. See capture/unwind.h.

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "capture/process.h"
#include "capture/unwind.h"
#include "capture/unwinder/walker.h"
#include "os/file.h"
#include "proto/error.h"
#include "proto/json.h"
#include "proto/text.h"

namespace crashfold::capture {
namespace {

/// After this we die, which frees the process: reading its memory can block as it does.
constexpr unsigned kDeadlineSeconds = 30;

std::vector<Crash> walk_threads(pid_t pid) {
  const Seizure seizure(pid);
  Memory memory(seizure.threads().front().id);
  Walker walker(memory);
  std::vector<Crash> threads;
  for (const Seizure::Thread& thread : seizure.threads()) {
    Crash& walked = threads.emplace_back(walker.walk(thread));
    walked.thread = fmt::format("{} ({})", thread.id, status_field(thread.id, "Name"));
    if (!thread.stopped) walked.message = "in uninterruptible sleep";
  }
  return threads;
}

std::string program_of(pid_t pid) {
  std::error_code unreadable;
  const std::string path =
      std::filesystem::read_symlink(fmt::format("/proc/{}/exe", pid), unreadable);
  return unreadable ? status_field(pid, "Name") : path.substr(0, path.rfind(" (deleted)"));
}

Crash snapshot(pid_t pid) {
  const bool is_stopped = status_field(pid, "State").starts_with('T');
  std::vector<Crash> threads = walk_threads(pid);
  const auto faulted =
      std::ranges::find_if(threads, [](const Crash& thread) { return !thread.signal.empty(); });
  if (faulted != threads.end()) std::rotate(threads.begin(), faulted, faulted + 1);

  Crash crash = std::move(threads.front());
  for (size_t i = 1; i < threads.size(); ++i) crash.other_stacks.push_back(first_stack(threads[i]));
  if (crash.signal.empty()) {
    crash.format = "capture";
    crash.unwinder = Unwinder::snapshot;
    crash.fault = "hang";
    if (is_stopped) crash.message = "stopped, as by SIGSTOP or Ctrl-Z";
  } else {
    // It is the crash that our handler would have reported, and belongs in that group.
    crash.format = "crashfold";
    crash.unwinder = Unwinder::runtime;
    crash.message = "the process is frozen in the handler of this signal";
  }
  crash.program = program_of(pid);
  crash.event = event_of(pid);
  crash.command = command_of(pid);
  crash.os = system_name();
  return crash;
}

}  // namespace
}  // namespace crashfold::capture

int main(int argc, char** argv) {
  using namespace crashfold;
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGALRM, SIG_DFL);
  alarm(capture::kDeadlineSeconds);
  try {
    const auto id = argc == 2 ? parse_number<pid_t>(argv[1]) : std::nullopt;
    if (!id) fail("usage: crashfold-unwind PID");
    const pid_t pid = parse_number<pid_t>(capture::status_field(*id, "Tgid")).value_or(*id);
    write_all(STDOUT_FILENO, to_json(capture::snapshot(pid)), "standard output");
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stdout);
    return 1;
  }
}
