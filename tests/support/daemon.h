#pragma once

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "os/unix_socket.h"
#include "tests/support/sandbox.h"

namespace crashfold::test {

/// The real program, serving "db" or another --db on "sock" in a sandbox, with the spool "spool".
class Daemon {
 public:
  /// `set_up` is shell code that runs first, such as a `ulimit`.
  explicit Daemon(const Sandbox& box, std::string_view options = "", std::string_view set_up = ":")
      : socket_(box.path("sock")) {
    std::signal(SIGPIPE, SIG_IGN);
    const std::string command = fmt::format(
        "cd '{}'; {}; exec '{}/bin/crashfold' serve --socket sock {} --spool spool {} "
        "2>>daemon.log",
        box.path().native(), set_up, build_dir().native(),
        contains(options, "--db ") ? "" : "--db db", options);
    if (pid_ = fork(); pid_ == 0) {
      const std::array<const char*, 1> no_environment{};
      execle("/bin/sh", "sh", "-c", command.c_str(), nullptr, no_environment.data());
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

  [[nodiscard]] pid_t pid() const { return pid_; }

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
  pid_t pid_ = 0;
};

/// Empty once the daemon has gone.
inline std::string read_next(const Descriptor& client) {
  std::array<char, 4096> buffer;
  return {buffer.data(), static_cast<size_t>(std::max<ssize_t>(
                             read(client.get(), buffer.data(), buffer.size()), 0))};
}

/// Ends the client's input, and reads all that the daemon says.
inline std::string answers(const Descriptor& client) {
  shutdown(client.get(), SHUT_WR);
  std::string text;
  for (std::string more; !(more = read_next(client)).empty();) text += more;
  return text;
}

/// Shell code that waits, for up to 20 seconds, until `condition` holds.
inline std::string until(std::string_view condition) {
  return fmt::format("for _ in $(seq 400); do {0} && break; sleep 0.05; done; {0}\n", condition);
}

}  // namespace crashfold::test
