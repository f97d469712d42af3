#pragma once

#include <fmt/format.h>
#include <grp.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "tests/support/sandbox.h"

namespace crashfold::test {

/// A PostgreSQL server of the test's own, on a private socket and no port. It ends with the thread
/// that started it. The role "tester" may do anything, and other roles need their passwords.
class PostgresServer {
 public:
  PostgresServer() : bin_(box_.output("printf %s $(ls -vd /usr/lib/postgresql/*/bin | tail -1)")) {
    if (geteuid() == 0) {  // PostgreSQL refuses to run as root.
      user_ = *getpwnam("nobody");
      REQUIRE(chown(box_.path().c_str(), user_.pw_uid, user_.pw_gid) == 0);
    }
    int status = -1;
    // Its default collation is a language's, which must make no difference.
    waitpid(spawn("initdb -D data -U tester -A trust -E UTF8 --no-sync --locale C "
                  "--locale-provider icu --icu-locale en"),
            &status, 0);
    REQUIRE_MESSAGE(status == 0, log());
    box_.write("data/pg_hba.conf", "local all tester trust\nlocal all all scram-sha-256\n");
    start();
  }
  PostgresServer(const PostgresServer&) = delete;
  ~PostgresServer() {
    if (pid_ != 0) end(SIGQUIT);
  }

  /// Makes an empty database, and returns its URL.
  std::string create_database() {
    const std::string name = fmt::format("db{}", ++databases_);
    sql(url("postgres"), "CREATE DATABASE " + name);
    return url(name);
  }

  /// `user` may be "NAME:PASSWORD".
  [[nodiscard]] std::string url(std::string_view database, std::string_view user = "tester") const {
    return fmt::format("postgresql://{}@/{}?host={}&port=5432", user, database,
                       box_.path().native());
  }

  /// What psql prints: a line a row, with | between the columns.
  std::string sql(std::string_view url, std::string_view statements) const {
    return box_.output(fmt::format("{}/psql -XqAt -v ON_ERROR_STOP=1 '{}' <<'SQL'\n{}\nSQL", bin_,
                                   url, statements));
  }

  /// Returns once it takes connections. After `stop` or `kill`, it has what was committed.
  void start() {
    const std::string is_ready = fmt::format("{}/pg_isready -d '{}'", bin_, url("postgres"));
    for (int attempts = 0; pid_ == 0 || box_.run(is_ready).status != 0; usleep(10'000)) {
      // It refuses to start while a process of the last one is still dying.
      if (pid_ != 0 && waitpid(pid_, nullptr, WNOHANG) == 0) continue;
      pid_ = 0;
      REQUIRE_MESSAGE(++attempts < 100, log());
      // No test cuts the power, so what the kernel has is safe.
      pid_ = spawn(R"(postgres -D data -k "$PWD" -p 5432 -c listen_addresses= -c fsync=off )"
                   "-c dynamic_shared_memory_type=mmap");
    }
  }

  /// An orderly shutdown, which drops its clients.
  void stop() { end(SIGINT); }

  /// SIGKILL for all its processes.
  void kill() {
    signal_all("KILL");
    end(SIGKILL);
  }

  /// Its connections stay open, and nothing answers.
  void freeze() const { signal_all("STOP"); }
  void thaw() const { signal_all("CONT"); }

  [[nodiscard]] std::string log() const { return box_.read("log"); }

 private:
  [[nodiscard]] pid_t spawn(std::string_view command) const {
    const std::string line =
        fmt::format("cd '{}' && exec {}/{} >>log 2>&1", box_.path().native(), bin_, command);
    const pid_t pid = fork();
    if (pid != 0) return pid;
    if (geteuid() == 0 &&
        (setgroups(0, nullptr) != 0 || setgid(user_.pw_gid) != 0 || setuid(user_.pw_uid) != 0)) {
      _exit(126);
    }
    prctl(PR_SET_PDEATHSIG, SIGQUIT);
    closefrom(STDERR_FILENO + 1);
    const std::array<const char*, 1> no_environment{};
    execle("/bin/sh", "sh", "-c", line.c_str(), nullptr, no_environment.data());
    _exit(127);
  }

  /// The first is stopped first, so that it starts no others.
  void signal_all(std::string_view name) const {
    box_.run(fmt::format("kill -STOP {0}; kill -{1} $(pgrep -P {0}) {0}", pid_, name));
  }

  void end(int signal) {
    thaw();
    ::kill(pid_, signal);
    waitpid(std::exchange(pid_, 0), nullptr, 0);
  }

  Sandbox box_;
  std::string bin_;
  passwd user_{};
  pid_t pid_ = 0;
  int databases_ = 0;
};

/// One server for all of a program's tests. Leave it running.
inline PostgresServer& shared_server() {
  static PostgresServer server;
  return server;
}

/// ctest runs some suites a second time, on PostgreSQL.
inline bool tests_postgres() { return std::getenv("CRASHFOLD_TEST_POSTGRES") != nullptr; }

/// A new database on the engine under test.
inline Path new_database(const Sandbox& box, std::string_view name = "db") {
  if (!tests_postgres()) return box.path(name);
  return shared_server().create_database();
}

}  // namespace crashfold::test
