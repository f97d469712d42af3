#include "daemon/symbolizer_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <list>

#include "ingest/stack_cache.h"
#include "os/inheritance.h"
#include "proto/json_fields.h"
#include "report/terminal.h"
#include "symbolizer/stored.h"

namespace crashfold::daemon {
namespace {

/// Each user's binaries are kept apart, so that a build id that one forges misleads no other.
constexpr size_t kUsersKept = 4;

struct Question {
  SymbolPaths paths;
  Key key;
  Crash crash;
  std::optional<MetModule> to_index;  ///< In place of a crash.

  static void fields(auto& self, auto& field) {
    field("paths", self.paths);
    field("key", self.key);
    field("crash", self.crash);
    field("to_index", self.to_index);
  }
};

/// Empty at the end, with `errno` 0, or on failure. One line at a time is ever in the socket.
std::string receive_line(int socket, SharedFiles& files) {
  std::string line;
  std::array<char, 1 << 16> buffer;
  while (!line.ends_with('\n')) {
    errno = 0;
    const ssize_t size = receive_with_files(socket, buffer, files);
    if (size <= 0) return {};
    line.append(buffer.data(), size);
  }
  return line;
}

/// Why it failed, on one line, or nothing.
std::string answer_indexing(const Question& question, const SharedFiles& files) {
  setpriority(PRIO_PROCESS, 0, PRIO_MAX);
  try {
    cache_module(question.paths, question.to_index->name, question.to_index->build_id, files);
    return {};
  } catch (const Error& error) {
    return report::one_line(error.what());
  }
}

}  // namespace

void answer_symbolizing() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // It is the daemon that decides when to stop, and this that should go when memory runs out.
  std::signal(SIGTERM, SIG_IGN);
  std::signal(SIGINT, SIG_IGN);
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  constexpr rlimit kNoCore{};
  setrlimit(RLIMIT_CORE, &kNoCore);

  std::list<std::pair<SymbolPaths, StackCache>> caches;  // The last used first.
  while (true) {
    SharedFiles files;
    const std::string line = receive_line(STDIN_FILENO, files);
    if (line.empty()) return;
    auto question = from_json<Question>(line);
    if (question.to_index) {
      write_all(STDIN_FILENO, answer_indexing(question, files) + '\n', "the daemon");
      continue;
    }
    const auto known =
        std::ranges::find_if(caches, [&](auto& c) { return c.first == question.paths; });
    if (known != caches.end()) {
      caches.splice(caches.begin(), caches, known);
    } else {
      if (caches.size() == kUsersKept) caches.pop_back();
      caches.emplace_front(question.paths, question.paths);
    }
    Batch batch{.keys = {question.key}, .files = std::move(files)};
    batch.submit.stacks.push_back({.received = std::move(question.crash)});
    caches.front().second.symbolize(batch);
    write_all(STDIN_FILENO, to_json(batch.submit.stacks[0].symbolized) + '\n', "the daemon");
  }
}

void SymbolizerProcess::start() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail_errno("socketpair");
  socket_ = Descriptor(ends[0]);
  const Descriptor other_end(ends[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, other_end.get(), STDIN_FILENO);
  close_other_descriptors(actions);
  std::string name = "crashfold";
  std::string argument(kSymbolizerArgument);
  const std::array<char*, 3> arguments{name.data(), argument.data(), nullptr};
  // This very program, even after an upgrade has replaced its file.
  errno = posix_spawn(&pid_, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (errno == 0) return;
  pid_ = 0;
  fail_errno("the symbolizer can't start");
}

void SymbolizerProcess::stop() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(std::exchange(pid_, 0), nullptr, 0);
  socket_ = {};
}

std::string SymbolizerProcess::symbolize(const Crash& received, const Key& key,
                                         const SymbolPaths& paths, const SharedFiles& files,
                                         std::chrono::seconds patience) {
  Question question{paths, key, received};
  question.crash.text.clear();
  return ask(to_json(question), files, patience);
}

std::string SymbolizerProcess::index(const MetModule& module, const SymbolPaths& paths,
                                     const SharedFiles& files, std::chrono::seconds patience,
                                     const std::stop_token& cancel) {
  try {
    if (pid_ == 0) start();
  } catch (const Error& error) {
    return error.what();  // That is no fault of the module's.
  }
  const Descriptor socket(fcntl(socket_.get(), F_DUPFD_CLOEXEC, 0));  // `ask` may close its own.
  const std::stop_callback hang_up(cancel, [&] { shutdown(socket.get(), SHUT_RDWR); });
  std::string refusal = ask(to_json(Question{.paths = paths, .to_index = module}), files, patience);
  refusal.pop_back();
  return refusal;
}

std::string SymbolizerProcess::ask(const std::string& question, const SharedFiles& files,
                                   std::chrono::seconds patience) {
  try {
    if (pid_ == 0) start();
    const timeval timeout{.tv_sec = patience.count()};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
      setsockopt(socket_.get(), SOL_SOCKET, option, &timeout, sizeof timeout);
    }
    send_with_files(socket_.get(), question + '\n', files, "the symbolizer died");
    SharedFiles none;
    std::string answer = receive_line(socket_.get(), none);
    if (!answer.empty()) return answer;
    if (errno == EAGAIN) fail("the symbolizer took over {} seconds", patience.count());
    fail("the symbolizer died");
  } catch (const Error&) {
    stop();
    throw;
  }
}

}  // namespace crashfold::daemon
