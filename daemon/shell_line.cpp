#include "daemon/shell_line.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "capture/command.h"
#include "os/descriptor.h"
#include "os/inheritance.h"
#include "proto/error.h"

namespace crashfold::daemon {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kLookMilliseconds = 10;
constexpr size_t kTailBytes = 300;

/// Unlike a pipe, it can't block us if the command never reads.
Descriptor file_with(std::string_view contents) {
  Descriptor file(memfd_create("notice", MFD_CLOEXEC));
  if (!file) fail_errno("memfd_create");
  write_all(file.get(), contents, "the command's input");
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

/// The process leads a group of its own.
pid_t start(const std::string& line, const capture::Environment& environment, int input,
            int output) {
  std::vector<std::string> words{"sh", "-c", line};
  std::vector<std::string> variables;
  variables.reserve(environment.size());
  for (const auto& [name, value] : environment)
    variables.push_back(fmt::format("{}={}", name, value));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  close_other_descriptors(actions);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, "/bin/sh", &actions, &attributes,
                                capture::argv_of(words).data(), capture::argv_of(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("/bin/sh: {}", std::generic_category().message(error));
  return pid;
}

/// Waits a moment for more output, and keeps its end.
void read_tail(Descriptor& output, std::string& tail) {
  pollfd ready{output.get(), POLLIN};
  if (poll(&ready, 1, kLookMilliseconds) <= 0) return;
  std::array<char, 1 << 16> buffer;
  const ssize_t size = read(output.get(), buffer.data(), buffer.size());
  if (size == 0) output = Descriptor();
  if (size > 0) tail.append(buffer.data(), size);
  if (tail.size() > kTailBytes) tail.erase(0, tail.size() - kTailBytes);
}

}  // namespace

void run_shell_line(const std::string& line, std::string_view input,
                    const capture::Environment& environment, std::chrono::seconds limit,
                    const std::stop_token& stop) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_errno("pipe");
  Descriptor output(ends[0]);
  Descriptor other_end(ends[1]);
  const pid_t pid = start(line, environment, file_with(input).get(), other_end.get());
  other_end = Descriptor();

  const Clock::time_point deadline = Clock::now() + limit;
  std::string tail;
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(pid, &status, WNOHANG)) == 0) {
    if (stop.stop_requested() || Clock::now() > deadline) {
      kill(-pid, SIGKILL);
      waitpid(pid, nullptr, 0);
      if (stop.stop_requested()) fail("the daemon is stopping");
      fail("it was killed after {} s. Raise --notify-timeout if it needs longer", limit.count());
    }
    read_tail(output, tail);
  }
  if (ended < 0) fail_errno("waitpid");
  if (status == 0) return;
  read_tail(output, tail);
  tail.erase(tail.find_last_not_of("\r\n ") + 1);
  fail("it {} {}{}{}", WIFEXITED(status) ? "exited with" : "died of signal",
       WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), tail.empty() ? "" : ": ", tail);
}

}  // namespace crashfold::daemon
