#include "tests/remote/server.h"
#include "tests/support/daemon.h"
#include "tests/support/traces.h"

namespace crashfold::test {
namespace {

/// A sandbox with tests/daemon/receiver.py in it.
struct Hook : Sandbox {
  Server receiver{*this, "python3 $SOURCE/tests/daemon/receiver.py"};
  std::string option = fmt::format("--notify-url {}/s3cret ", receiver.url);

  /// A jq program's answer about all the requests so far.
  std::string got(std::string_view query) const {
    return output(fmt::format("jq -sjc '{}' got", query));
  }
  void await(std::string_view query) const {
    output(until(fmt::format("jq -se '{}' got >/dev/null 2>&1", query)));
  }
  /// Until nothing is left to send.
  void settle() const { output(until("[ \"$(sqlite3 db 'SELECT count(*) FROM outbox')\" = 0 ]")); }
  /// The functions that the receiver has taken notices of, sorted.
  std::string taken() const {
    return got(R"([.[] | select(.step == "200" or .step == "hold").groups[].culprit.name[6:]]
                  | sort | join(" "))");
  }
};

/// Sends one crash in each function, and waits until they are stored.
void crash_in(const Daemon& daemon, const std::vector<std::string>& functions) {
  static int pid = 100;
  std::string text;
  for (const std::string& function : functions) text += ucx_trace(++pid, function);
  CHECK_CONTAINS(answers(daemon.send(text)), fmt::format("\"crashes\":{}}}", functions.size()));
}

std::vector<std::string> functions(int count) {
  std::vector<std::string> names(count);
  for (int at = 0; at < count; ++at) names[at] = fmt::format("f{}x", at);
  return names;
}

TEST_CASE("a new group and a regression are each announced once, and the past isn't") {
  const Hook hook;
  crash_in(Daemon(hook), {"old"});
  Daemon daemon(hook, hook.option);
  crash_in(daemon, {"old", "refine", "refine"});
  hook.settle();
  CHECK(hook.got("map([.event, .new, .path])") == R"([["new",1,"/s3cret"]])");
  CHECK(hook.got(R"(.[0] | .headers["Idempotency-Key"] == .id)") == "true");
  CHECK(hook.got(R"(.[0].headers["Content-Type"])") == "application/json");
  CHECK_CONTAINS(hook.got(".[0].text"), "mesh::refine");

  hook.output("crashfold resolve --socket sock --in 2.0 " + hook.got(".[0].groups[0].group"));
  CHECK(daemon.stop(SIGTERM) == 0);
  // It is the database that knows what to announce, so no daemon need have seen the crash.
  hook.write("job.log", ucx_traces(9000, 2));
  hook.output("crashfold ingest --db db --release 2.1 job.log");
  const Daemon again(hook, hook.option);
  hook.settle();
  CHECK(hook.got("map(.event)") == R"(["new","regressed"])");
  CHECK(hook.got(".[0].id != .[1].id") == "true");
  CHECK_CONTAINS(hook.got(".[1].text"), "release `2.1`, after a fix in `2.0`");
}

TEST_CASE("a notice keeps its id through errors and a lost answer, and the URL stays secret") {
  const Hook hook;
  hook.write("plan", "429 3\ndrop\n200");
  const Daemon daemon(hook, hook.option);
  crash_in(daemon, {"refine"});
  hook.settle();
  CHECK(hook.got("[length, (map(.id) | unique | length)]") == "[3,1]");
  CHECK(hook.got(".[1].at - .[0].at >= 2 and .[2].at - .[1].at >= 1") == "true");
  CHECK_CONTAINS(hook.read("daemon.log"), "next try in 3 s: " + hook.receiver.url + " answered");
  CHECK(hook.output("grep -l s3cret daemon.log db* || :").empty());
}

TEST_CASE("a notice that is rejected as malformed is dropped, with a line in the log") {
  const Hook hook;
  hook.write("plan", "400");
  const Daemon daemon(hook, hook.option);
  crash_in(daemon, {"refine"});
  hook.settle();
  CHECK(hook.got("length") == "1");
  CHECK_CONTAINS(hook.read("daemon.log"), "which is dropped");
}

TEST_CASE("a receiver that hangs delays no crash, no other recipient, and no notice for good") {
  const Hook hook;
  hook.write("plan", "hold");
  const std::string options = hook.option + "--notify-command 'cat >> ran'";
  Daemon daemon(hook, options);
  crash_in(daemon, {"first"});
  hook.await("length == 1");
  crash_in(daemon, {"second"});
  hook.output(until("grep -qs second ran"));
  CHECK(hook.got("length") == "1");

  hook.output(until("[ \"$(sqlite3 db 'SELECT count(*) FROM outbox')\" = 2 ]"));
  daemon.stop(SIGKILL);
  hook.write("plan", "200");
  const Daemon again(hook, options);
  // As if the dead daemon's lease had run out.
  hook.output(
      "sqlite3 -cmd '.timeout 9000' db 'UPDATE recipients SET held_until = held_until - 35'");
  hook.settle();
  CHECK(hook.got("[.[0].id == .[1].id, length]") == "[true,3]");
  CHECK(hook.output("wc -l < ran") == "2\n");
}

TEST_CASE("a stopping daemon waits for the answer, so the next one sends nothing again") {
  const Hook hook;
  hook.write("plan", "hold");
  Daemon daemon(hook, hook.option);
  crash_in(daemon, {"refine"});
  hook.await("length == 1");
  hook.output("(sleep 0.5; touch go) >/dev/null 2>&1 &");
  CHECK(daemon.stop(SIGTERM) == 0);
  CHECK(hook.output("sqlite3 db 'SELECT count(*) FROM outbox'") == "0\n");
}

TEST_CASE("what waited for a wrong URL reaches the right one, the bulk of it in one summary") {
  const Hook hook;
  hook.write("plan", "404");
  Daemon daemon(hook, hook.option + "--notify-limit 0");
  crash_in(daemon, functions(40));
  hook.await("length >= 7");
  daemon.stop(SIGTERM);
  CHECK(hook.got("map(.id) | unique | length") == "5");

  hook.write("plan", "200");
  const Daemon again(hook, fmt::format("--notify-url {}/right", hook.receiver.url));
  hook.settle();
  CHECK(hook.got(R"(map(select(.path == "/right").new))") == "[1,1,1,1,1,35]");
  CHECK(hook.got(".[-1] | [.event, (.groups | length)]") == R"(["summary",20])");
  CHECK_CONTAINS(hook.got(".[-1].text"), "and 30 more");
}

TEST_CASE("past its limit, a recipient is left alone for the rest of the minute") {
  const Hook hook;
  const Daemon daemon(hook, hook.option + "--notify-limit 2");
  crash_in(daemon, {"a", "b"});
  hook.settle();
  crash_in(daemon, {"c", "d", "e"});
  hook.output("sleep 1.2");
  CHECK(hook.got("length") == "2");
  hook.output("sqlite3 -cmd '.timeout 9000' db 'UPDATE recipients SET minute = minute - 60'");
  hook.settle();
  CHECK(hook.got("map(.event)") == R"(["new","new","summary"])");
  CHECK(hook.taken() == "a b c d e");
}

TEST_CASE("a notice that is always refused holds up no other, and is forgotten with its group") {
  const Hook hook;
  const Daemon daemon(hook, hook.option);
  crash_in(daemon, {"poison"});
  hook.await("length > 0");
  crash_in(daemon, {"refine"});
  hook.await(R"(any(.step == "200"))");
  hook.output("crashfold forget --socket sock --yes " + hook.got(".[0].groups[0].group"));
  hook.settle();
  hook.output(until("[ \"$(sqlite3 db 'SELECT count(*) FROM notices')\" = 0 ]"));
  CHECK(hook.taken() == "refine");
}

TEST_CASE("two daemons on one database send each notice once") {
  const Hook hook;
  const Sandbox other;
  const std::string options = hook.option + "--notify-limit 0 --db " + hook.path("db").native();
  const Daemon first(hook, options);
  const Daemon second(other, options);
  hook.write("plan", "hold");
  crash_in(second, functions(60));
  hook.await("length == 1");
  hook.output("sleep 1.2");  // The one that waits has looked twice by now.
  CHECK(hook.got("length") == "1");
  hook.write("go", "");
  hook.settle();
  CHECK(hook.got("[length, (map(.groups[0].group) | unique | length)]") == "[60,60]");
}

TEST_CASE("a crash's text reaches a command as data, scrubbed, and a chat as no markup") {
  const Hook hook;
  hook.write("notify",
             "cat > input; env > variables; crashfold show $CRASHFOLD_NOTICE_GROUP > shown");
  hook.write("app.c", R"(#include <assert.h>
#include <string.h>
int main(int n, char** v) { assert(!strcmp(*v, "`touch x` $(touch x) <!here> @all /home/ada/y")); })");
  const Daemon daemon(hook, "--notify-command 'sh notify'",
                      fmt::format("export PATH={}/bin:/bin CRASHFOLD_NOTIFY_URL={}/s3cret",
                                  build_dir().native(), hook.receiver.url));
  hook.output(R"(cc -g app.c -o app
    crashfold run --socket sock --release '[a](http://b.example) &lt; <@U1>' -- ./app || :)");
  hook.settle();
  const std::string text = hook.output("jq -j .text input");
  CHECK(text == hook.got(".[0].text"));
  CHECK_CONTAINS(text, "＜!here＞");
  for (const char* markup : {"<", "@", "://", "&lt;", "`touch"}) CHECK(!contains(text, markup));
  CHECK(!contains(hook.read("input"), "/home/ada"));
  CHECK(!exists(hook.path("x")));
  CHECK_CONTAINS(hook.read("variables"), "CRASHFOLD_NOTICE_EVENT=new\n");
  CHECK_CONTAINS(hook.read("variables"), "$(touch x)");
  CHECK(!contains(hook.read("variables"), "s3cret"));
  CHECK_CONTAINS(hook.read("shown"), "app.c:3");
}

TEST_CASE("a command that fails or hangs is run again, and what it started is killed") {
  const Hook hook;
  hook.write("notify", R"(echo $CRASHFOLD_NOTICE_ID >> runs
    case $(wc -l < runs) in
      1) yes | head -100000; echo no route >&2; exit 3 ;;
      2) sleep 100 & echo $! > sleeper; wait ;;
    esac)");
  const Daemon daemon(hook, "--notify-timeout 1 --notify-command 'sh notify'");
  crash_in(daemon, {"refine"});
  hook.settle();
  CHECK(hook.output("uniq -c runs | awk '{print $1}'") == "3\n");
  CHECK_CONTAINS(hook.read("daemon.log"), "it exited with 3: ");
  CHECK_CONTAINS(hook.read("daemon.log"), "no route");
  CHECK_CONTAINS(hook.read("daemon.log"), "killed after 1 s");
  CHECK(hook.output("ps -o stat= $(cat sleeper) | grep -v Z || :").empty());
}

TEST_CASE("a URL that can't work is refused at the start, without being shown") {
  const Outcome outcome = Sandbox().run("crashfold serve --db db --notify-url hooks/s3cret");
  CHECK(outcome.status == 2);
  CHECK_CONTAINS(outcome.err, "notify-url");
  CHECK(!contains(outcome.err, "s3cret"));
}

}  // namespace
}  // namespace crashfold::test
