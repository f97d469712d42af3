#include "tests/capture/stage.h"
#include "tests/support/traces.h"

namespace crashfold::test {

TEST_CASE("the crashes of a command and its children are shown and stored with their labels") {
  const std::string shown = Stage().play(R"(
    crashfold run --release 2.4 -- sh -c 'victim crash; victim crash; exit 0' 2>&1
    groups; crashfold show $(crashfold list --json | jq -r .group)
    echo "left: $(find .local/state -mindepth 3)."  )");
  CHECK_CONTAINS(shown, "SIGSEGV in scribble at programs/victim.c:");
  CHECK_CONTAINS(shown, "2 processes");
  CHECK_CONTAINS(shown, "scribble 2\n");
  CHECK_CONTAINS(shown, "Release     2.4");
  CHECK_CONTAINS(shown, "left: .");
}

TEST_CASE("a fault that another handler prints too counts once") {
  const Stage stage;
  std::string command;
  SUBCASE("UCX") { command = "env UCX_HANDLE_ERRORS=bt $BUILD/examples/mesh 3 2"; }
  SUBCASE("faulthandler") {
    command = "python3 -X faulthandler -c 'import ctypes; ctypes.string_at(0)'";
  }
  SUBCASE("Open MPI") { command = "ranks crash"; }
  SUBCASE("AddressSanitizer") {
    stage.play("cc -g -fsanitize=address $SOURCE/tests/capture/programs/victim.c -o checked");
    command = "./checked crash";
  }
  CHECK(stage.play(fmt::format(R"(
    crashfold run -- {} 2>log || true
    grep -qE 'Segmentation fault|AddressSanitizer' log
    crashfold list --json | jq .count)",
                               command)) == "1\n");
}

TEST_CASE("a dmlc error counts once a run, whether it is caught or ends the program") {
  CHECK(Stage().play(R"(
    cat > check.cpp <<'END'
#define DMLC_LOG_STACK_TRACE 1
#include <dmlc/logging.h>
void validate(int depth) { CHECK_LT(depth, 0); }
int main(int argc, char**) {
  if (argc > 1) validate(argc);
  try { validate(argc); } catch (const dmlc::Error& error) { std::cerr << error.what(); }
}
END
    c++ -g check.cpp -o check
    crashfold run -- ./check; crashfold run -- ./check
    crashfold run -- ./check uncaught || groups)") == "validate [assertion: depth < 0] 3\n");
}

TEST_CASE("--threads adds the other threads to a crash") {
  const std::string shown =
      Stage().play("crashfold run --threads -- victim threads,crash 2>&1 || groups");
  CHECK_CONTAINS(shown, "3 other threads of process");
  CHECK_CONTAINS(shown, "idle_worker");
  CHECK_CONTAINS(shown, "scribble 1\n");
}

TEST_CASE("show and export give a crash's other threads, equal ones once") {
  for (const char* command : {"show", "export"}) {
    const std::string shown = Stage().play(fmt::format(R"(
      ! crashfold run --threads -- victim threads,crash 2>/dev/null
      crashfold {} $(crashfold list --json | jq -r .group))",
                                                       command));
    CHECK_CONTAINS(shown, "and 2 more with this stack");
    CHECK_CONTAINS(shown, "idle_worker");
  }
}

TEST_CASE("run's own death is no crash, though the handler is preloaded into it too") {
  CHECK(Stage().play(
            "LD_PRELOAD=$BUILD/lib/libcrashfold.so crashfold run -- victim crash || groups") ==
        "scribble 1\n");
}

TEST_CASE("a fault that leaves no report is not passed over in silence") {
  CHECK_CONTAINS(Stage().play("! crashfold run -- env -u LD_PRELOAD victim crash 2>&1"),
                 "died of SIGSEGV with no report");
}

TEST_CASE("--timeout records where the command hangs, and kills all of it") {
  CHECK(Stage().play(R"(
    mkfifo input
    crashfold run --timeout 1s -- bash -c 'victim <>input & echo $! > pid; wait' || echo $?
    await '! state $(cat pid) | grep -qv Z'
    groups
    crashfold run --timeout soon -- true || echo $?)") == "124\nawait_input [hang] 1\n2\n");
}

TEST_CASE("a store that fails changes no status and loses no crash") {
  const std::string shown = Stage().play(R"(
    echo notes > notes.txt
    crashfold run --db notes.txt -- victim crash 2>&1 || echo "status $?"
    rm notes.txt; groups --db notes.txt)");
  CHECK_CONTAINS(shown, "not a crashfold database");
  CHECK_CONTAINS(shown, "status 139\nscribble 1\n");
}

TEST_CASE("a crash outlives a run that is killed") {
  CHECK(Stage().play(R"(
    crashfold run -- sh -c 'kill -STOP $PPID; victim crash; kill -KILL $PPID' || groups
    find .local/state -mindepth 3)") == "scribble 1\n");
}

TEST_CASE("a printed trace outlives a run that is killed before it is stored") {
  const Stage stage;
  stage.write("trace", ucx_trace(4242));
  const char* kill_run = R"(
    crashfold ingest /dev/null >&2
    python3 -c 'import sqlite3, sys, time
db = sqlite3.connect(sys.argv[1]); db.execute("BEGIN IMMEDIATE"); open("locked", "w"); time.sleep(60)' \
      .local/share/crashfold/crashes.db & writer=$!
    await '[ -e locked ]'
    crashfold run -- sh -c 'cat trace >&2' & run=$!
    await 'ls .local/state/crashfold/spool/*/*.json'>/dev/null
    kill -KILL $run $writer; wait
  )";
  std::string query = "groups";
  SUBCASE("for a query") {}
  SUBCASE("for a daemon") {
    query = R"(crashfold serve & trap "kill $!" EXIT
      await '! find .local/state | grep -q json'; groups)";
  }
  CHECK(stage.play(kill_run + query) == "mesh::refine 1\n");
}

TEST_CASE("ranks leave the database alone, print one stack, and the next query finds them all") {
  const std::string shown = Stage().play(R"(
    mpirun -n 16 sh -c 'crashfold run -- victim crash; true' 2>log
    [ ! -e .local/share/crashfold/crashes.db ]
    grep -c 'SIGSEGV in scribble at' log; grep -c 'crashfold: rank' log; groups)");
  CHECK(shown == "1\n15\nscribble 16\n");
}

TEST_CASE("ranks that mpirun kills as they crash are found in a named database") {
  const std::string shown = Stage().play(R"(
    mpirun -n 4 crashfold run --db job.db -- ranks crash 2>log || true
    [ ! -e job.db ]
    crashfold list --db job.db --json | jq -c '[.signature, .count <= 4]')");
  CHECK(shown == "[\"scribble\",true]\n");
}

}  // namespace crashfold::test
