#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "daemon/conversation.h"
#include "os/unix_socket.h"
#include "tests/support/sandbox.h"
#include "tests/support/traces.h"

namespace crashfold::test {
namespace {

/// The real program, serving "db" on "sock" in a sandbox.
class Daemon {
 public:
  explicit Daemon(const Sandbox& box) : socket_(box.path("sock")), pid_(fork()) {
    if (pid_ == 0) {
      const std::array<const char*, 1> no_environment{};
      if (std::freopen(box.path("daemon.log").c_str(), "w", stderr) == nullptr) _exit(126);
      execle((build_dir() / "bin/crashfold").c_str(), "crashfold", "serve", "--socket",
             socket_.c_str(), "--db", box.path("db").c_str(), nullptr, no_environment.data());
      _exit(127);
    }
    while (!connect_unix(socket_)) {
      REQUIRE(waitpid(pid_, nullptr, WNOHANG) == 0);
      usleep(2000);
    }
  }
  Daemon(const Daemon&) = delete;
  ~Daemon() {
    if (pid_ != 0) stop(SIGKILL);
  }

  /// Leaves the connection open.
  [[nodiscard]] Descriptor send(std::string_view text) const {
    Descriptor client = connect_unix(socket_);
    write_all(client.get(), text, "client");
    return client;
  }

  int stop(int signal) {
    int status = 0;
    kill(pid_, signal);
    waitpid(std::exchange(pid_, 0), &status, 0);
    return status;
  }

 private:
  std::string socket_;
  pid_t pid_;
};

std::string read_next(const Descriptor& client) {
  std::array<char, 4096> buffer;
  return {buffer.data(), read_some(client.get(), buffer, "client")};
}

std::string answers(const Descriptor& client) {
  shutdown(client.get(), SHUT_WR);
  std::string text;
  for (std::string more; !(more = read_next(client)).empty();) text += more;
  return text;
}

TEST_CASE("an answered crash survives kill -9, and the stale socket is replaced") {
  const Sandbox box;
  Daemon first(box);
  const std::string answer = answers(first.send(ucx_trace(100)));
  CHECK_CONTAINS(answer, "\"new\":true,\"repeat\":false}\n{\"done\":true,\"crashes\":1}\n");
  first.stop(SIGKILL);
  const Daemon second(box);
  CHECK_CONTAINS(answers(second.send(ucx_trace(100))), "\"repeat\":true");
}

TEST_CASE("a live socket, or another kind of file, is left alone") {
  const Sandbox box;
  const Daemon daemon(box);
  CHECK_CONTAINS(box.run("crashfold serve --socket sock").err, "listening there already");
  CHECK_CONTAINS(box.run("touch file; crashfold serve --socket file").err, "not a socket");
  CHECK(box.output("stat -c %a sock") == "600\n");
  CHECK(answers(daemon.send("hello")) == "{\"done\":true,\"crashes\":0}\n");
}

TEST_CASE("many clients at once are all answered") {
  const Sandbox box;
  const Daemon daemon(box);
  std::vector<Descriptor> clients;
  for (int pid = 1; pid <= 300; ++pid) clients.push_back(daemon.send(ucx_trace(pid)));
  for (const Descriptor& client : clients) CHECK_CONTAINS(answers(client), "\"crashes\":1}");
  CHECK_CONTAINS(box.output("crashfold list --socket sock"), "300 crashes in 1 group");
}

TEST_CASE("clients that die, never read or never finish all count, and SIGTERM stores them") {
  const Sandbox box;
  Daemon daemon(box);
  std::ignore = daemon.send(ucx_traces(1, 100));
  const Descriptor deaf = daemon.send(ucx_traces(1000, 12'000));
  CHECK_CONTAINS(answers(daemon.send(ucx_trace(500))), "\"crashes\":1}");
  const Descriptor unfinished = daemon.send(ucx_trace(501));
  CHECK(daemon.stop(SIGTERM) == 0);
  CHECK_CONTAINS(answers(unfinished), "stopped before the text had ended");
  CHECK_CONTAINS(box.output("crashfold list --db db"), "12,102 crashes");
  CHECK_FALSE(exists(box.path("sock")));
}

TEST_CASE("a client that stays connected is answered") {
  const Sandbox box;
  const Daemon daemon(box);
  CHECK_CONTAINS(read_next(daemon.send(ucx_trace(100))), "\"group\":");
}

TEST_CASE("text with no host and pid counts each time, unless the client gives an id") {
  const Sandbox box;
  const Daemon daemon(box);
  const std::string trace = "./app(step+0x10)[0x401190]\n./app(main+0x20)[0x4011d0]\n";
  for (const char* greeting : {"", "", "crashfold: {\"id\":\"a\"}\n", "crashfold: {oops\n"}) {
    CHECK_CONTAINS(answers(daemon.send(greeting + trace)), "\"repeat\":false");
  }
  CHECK_CONTAINS(answers(daemon.send("crashfold: {\"id\":\"a\"}\n" + trace)), "\"repeat\":true");
}

TEST_CASE("the command line prints the same with a daemon as with a database") {
  const Sandbox box;
  const Daemon daemon(box);
  box.write("job.log", ucx_traces(100, 5) + ucx_trace(200, "flush"));
  const std::string script = R"(crashfold ingest --json job.log --tag a=b; crashfold ingest job.log
    crashfold show $(crashfold list --json | head -1 | cut -d'"' -f4); crashfold show 0x 2>&1 || :)";
  CHECK(box.output("export CRASHFOLD_SOCKET=sock; " + script) == box.output(script));
}

TEST_CASE("a first line may arrive a byte at a time") {
  daemon::Conversation conversation;
  for (const char byte : "crashfold: {\"release\":\"2.4\"}\n" + ucx_trace(100)) {
    conversation.receive({&byte, 1});
  }
  conversation.end(false);
  CHECK(conversation.take_work().crashes.at(0).event.release == "2.4");
}

}  // namespace
}  // namespace crashfold::test
