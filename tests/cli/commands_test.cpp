#include "proto/crash.h"
#include "proto/json.h"
#include "tests/support/sandbox.h"
#include "tests/support/traces.h"

namespace crashfold::test {
namespace {

constexpr const char* kFirstGroup = "$(crashfold list --json | head -1 | cut -d'\"' -f4)";

TEST_CASE("a log is ingested, listed, shown and exported") {
  const Sandbox box;
  box.write("job.log", ucx_traces(100, 3) + ucx_trace(200, "flush"));
  CHECK_CONTAINS(box.output("crashfold ingest job.log --release 2.4 --tag queue=gpu"),
                 "4 crashes in 2 groups (2 new)");
  CHECK_CONTAINS(box.output("cp job.log copy; crashfold ingest copy"), "nothing changed");
  CHECK_CONTAINS(box.output("crashfold list --limit 1"), "and 1 more");
  const std::string shown = box.output(fmt::format("crashfold show {}", kFirstGroup));
  for (const char* part : {"SIGSEGV in mesh::refine", "node0 (2), node1 (1)", "2.4", "queue=gpu"}) {
    CHECK_CONTAINS(shown, part);
  }
  CHECK_CONTAINS(box.output(fmt::format("crashfold export {}", kFirstGroup)), "- **Crashes:** 3\n");
  CHECK_CONTAINS(box.output(fmt::format("crashfold export {} -f json", kFirstGroup)),
                 "\"count\":3");
}

TEST_CASE("crashes that share a stack are each printed as if they had been read alone") {
  const Sandbox box;
  box.write("a", ucx_trace(100));
  box.write("b", ucx_trace(101));
  const std::string alone = box.output("crashfold symbolize --json b");
  CHECK(box.output("crashfold symbolize --json a b | tail -1") == alone);
  CHECK(*from_json<Crash>(alone).fault_address == 101);
  CHECK(from_json<Crash>(alone).text.empty());
}

TEST_CASE("symbolize and queries create no database") {
  const Sandbox box;
  box.write("job.log", ucx_traces(100, 2) + ucx_trace(100));
  CHECK_CONTAINS(box.output("crashfold symbolize < job.log"), "2 crashes in 1 group");
  CHECK_CONTAINS(box.output("crashfold list"), "No crashes are stored yet");
  CHECK(box.run("crashfold show abc").status == 2);
  CHECK(box.output("find . -name '*.db*'").empty());
}

TEST_CASE("a bad input is named, and the others are stored") {
  const Sandbox box;
  box.write("logs/b/job.log", ucx_trace(100));
  box.write("logs/notes", "nothing here\n");
  const Outcome outcome =
      box.run("mkfifo logs/pipe; ln -s .. logs/loop; crashfold ingest absent /dev/zero logs");
  CHECK(outcome.status == 2);
  CHECK_CONTAINS(outcome.err, "absent: No such file");
  CHECK_CONTAINS(outcome.err, "/dev/zero: a device");
  CHECK_CONTAINS(outcome.err, "logs/notes: no trace found");
  CHECK_CONTAINS(outcome.out, "1 crash in 1 group");
}

TEST_CASE("a crash with no printed time has its file's") {
  const Sandbox box;
  box.write("job.log", ucx_trace(100));
  CHECK_CONTAINS(
      box.output("touch -d 2020-02-03T04:05:06Z job.log; crashfold ingest --json job.log"),
      "\"time\":\"2020-02-03T04:05:06Z\"");
}

TEST_CASE("ingest stores everything even if its output is lost") {
  const Sandbox box;
  box.write("job.log", ucx_traces(1, 25'000));
  CHECK(box.run("set -o pipefail; crashfold ingest --json --db a job.log | head -1").status == 0);
  const Outcome full = box.run("crashfold ingest --json --db b job.log > /dev/full");
  CHECK(full.status == 2);
  CHECK_CONTAINS(full.err, "standard output: No space left");
  CHECK_CONTAINS(box.output("crashfold list --db a"), "25,000 crashes");
  CHECK_CONTAINS(box.output("crashfold list --db b"), "25,000 crashes");
}

TEST_CASE("a pipe that pauses has its crashes stored before it ends") {
  const Sandbox box;
  box.write("job.log", ucx_trace(100));
  CHECK_CONTAINS(box.output("{ cat job.log; until crashfold list | grep -q refine; do sleep 0.1; "
                            "done; } | crashfold ingest"),
                 "1 crash in");
}

TEST_CASE("processes that ingest at once count each crash once") {
  const Sandbox box;
  box.write("job.log", ucx_traces(1, 200));
  CHECK(box.output("for i in $(seq 12); do crashfold ingest --json job.log > out$i || echo failed &"
                   " done; wait; cat out* | grep -c '\"repeat\":false'") == "200\n");
}

TEST_CASE("a flag beats its variable, which beats the settings file") {
  const Sandbox box;
  box.write("job.log", ucx_trace(100));
  box.write(".config/crashfold/config.toml",
            "db = '~/mine.db'\nproject = 'file'\nrelease = 'file'\ntag = ['a=file']\n");
  CHECK_CONTAINS(box.output("CRASHFOLD_PROJECT=variable CRASHFOLD_RELEASE=variable "
                            "crashfold --release flag ingest --json job.log"),
                 R"("project":"variable","release":"flag","tags":{"a":"file"})");
  CHECK(exists(box.path("mine.db")));
  CHECK_CONTAINS(box.run("CRASHFOLD_SOCKET=none crashfold list").err, "no daemon answers");
  CHECK(box.run("CRASHFOLD_SOCKET=none crashfold list --db mine.db").status == 0);
}

TEST_CASE("a bad settings file is refused with its line") {
  const Sandbox box;
  for (const char* line : {"dbb = 'x'", "db = 3", "db = ", "map = ['nothing']"}) {
    box.write("bad.toml", fmt::format("# mine\n{}\n", line));
    const Outcome outcome = box.run("CRASHFOLD_CONFIG=bad.toml crashfold list");
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.err, "bad.toml:2: ");
  }
}

TEST_CASE("a path to symbols that is missing is refused in a flag, and warned of elsewhere") {
  const Sandbox box;
  box.write("log", "");
  for (const char* flag :
       {"--exe no", "--exe .", "--sysroot no", "--debug-dir no", "--debug-dir log"}) {
    const Outcome outcome = box.run(fmt::format("crashfold symbolize {} log", flag));
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.err, "crashfold: --");
  }
  CHECK_CONTAINS(box.output("CRASHFOLD_DEBUG_DIR=.:no crashfold symbolize log 2>&1"),
                 "CRASHFOLD_DEBUG_DIR: no: No such file");
}

TEST_CASE("every command has examples, and wrong usage ends with 2") {
  const Sandbox box;
  for (const char* name : {"symbolize", "ingest", "list", "show", "export", "serve"}) {
    CHECK_CONTAINS(box.output(fmt::format("crashfold {} --help", name)), "Examples:\n  crashfold");
  }
  for (const char* words :
       {"", "lst", "show", "list --limit -1", "export a -f pdf", "ingest --tag x"}) {
    CHECK_MESSAGE(box.run(fmt::format("crashfold {}", words)).status == 2, std::string(words));
  }
}

}  // namespace
}  // namespace crashfold::test
