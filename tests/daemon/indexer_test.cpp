#include "tests/support/daemon.h"

namespace crashfold::test {
namespace {

/// Builds `app`, and leaves its trace in `log`. `send` prints the daemon's answer.
struct App : Sandbox {
  App() {
    write("app.c", R"(#include <execinfo.h>
      static void hidden(void) {
        void* frames[2];
        backtrace_symbols_fd(frames, backtrace(frames, 2), 1);
      }
      int main(void) { hidden(); })");
    output("gcc -g app.c -o app -Wl,--build-id=0xabcd1234; chmod 755 .; $PWD/app > log");
  }

  [[nodiscard]] std::string send(std::string_view as = "") const {
    return output(fmt::format("{} socat -t 30 - UNIX-CONNECT:sock < log", as));
  }
  void await_index() const { output(until("ls cache/*/by-name/app/abcd1234")); }
};

TEST_CASE("a module that the daemon has met still gives lines once it is deleted") {
  const App app;
  {
    const Daemon daemon(app, "--symbol-cache cache");
    CHECK_CONTAINS(app.send(), "hidden");
    app.await_index();
  }
  app.output("rm app");
  const Daemon daemon(app, "--symbol-cache cache");
  CHECK_CONTAINS(app.send(), "\"line\":4");
}

TEST_CASE("one user's cached module never serves another") {
  SKIP_UNLESS(geteuid() == 0, "root");
  const App app;
  const Daemon daemon(app, "--symbol-cache cache --group 61999");
  constexpr std::string_view kOwner = "setpriv --reuid 61001 --regid 61001 --clear-groups";
  CHECK_CONTAINS(app.send(kOwner), "hidden");
  app.await_index();
  app.output("rm app");
  CHECK_CONTAINS(app.send(kOwner), "hidden");
  CHECK_CONTAINS(app.send("setpriv --reuid 61002 --regid 61002 --clear-groups"), "app+0x");
  CHECK_CONTAINS(app.send(), "app+0x");
}

TEST_CASE("a module on which the indexer died is left alone, also after a restart") {
  const App app;
  // The indexer waits for this lock, so that the test can find it, as the child that is nice.
  const std::string folder = fmt::format("cache/{}", geteuid());
  {
    const Daemon daemon(app, "--symbol-cache cache");
    app.output(fmt::format(R"(
      mkdir -p {0}; exec 9> {0}/.lock; flock 9
      socat -t 30 - UNIX-CONNECT:sock < log
      indexer() {{ ps -o pid=,ni= --ppid {1} | awk '$2 == 19 {{ print $1 }}' | grep .; }}
      {2} kill -KILL $(indexer)
      {3})",
                           folder, daemon.pid(), until("indexer"),
                           until("grep 'To try again' daemon.log")));
  }
  const Daemon daemon(app, "--symbol-cache cache");
  CHECK_CONTAINS(app.send(), "hidden");
  // Modules are indexed in turn, so a later one shows that the first has had its own.
  app.output("gcc -g app.c -o next -Wl,--build-id=0x5678abcd; $PWD/next > log");
  CHECK_CONTAINS(app.send(), "hidden");
  app.output(until("ls cache/*/5678abcd.index"));
  CHECK_FALSE(exists(app.path(folder + "/abcd1234.index")));
}

}  // namespace
}  // namespace crashfold::test
