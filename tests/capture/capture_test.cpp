#include "tests/capture/stage.h"

namespace crashfold::test {

TEST_CASE("a captured process shows where each thread waits, and runs on undisturbed") {
  const std::string shown = Stage().play(R"(
    mkfifo input; victim threads <>input & pid=$!
    await '[ -e ready ] && [ $(state $pid) = S ]'
    crashfold capture $pid
    [ $(state $pid) != Z ]; echo > input; wait $pid
    groups)");
  CHECK_CONTAINS(shown, "1 process with 4 threads, at 2 places");
  CHECK_CONTAINS(shown, "Hang in await_input at programs/victim.c:");
  CHECK_CONTAINS(shown, "3 other threads of process");
  CHECK_CONTAINS(shown, "idle_worker");
  CHECK_CONTAINS(shown, "await_input [hang] 1\n");
}

TEST_CASE("a stopped process stays stopped, and keeps the signal that it was sent") {
  CHECK(Stage().play(R"(
    mkfifo input; victim <>input & pid=$!
    await '[ -e ready ] && [ $(state $pid) = S ]'
    kill -STOP $pid; await '[ $(state $pid) = T ]'; kill -USR1 $pid
    crashfold capture --json $pid | jq -r .culprit.name
    await '[ $(state $pid) = T ]'
    kill -CONT $pid; wait $pid || kill -l $?)") == "await_input\nUSR1\n");
}

TEST_CASE("a thread in uninterruptible sleep is reported, not waited for") {
  CHECK(Stage().play(R"(
    mkfifo input; victim vfork <>input & pid=$!
    await '[ $(state $pid) = D ]'
    crashfold capture --json $pid | jq -r '.message, (.frames[0].module | test("libc"))'
    echo > input; wait $pid)") == "in uninterruptible sleep\ntrue\n");
}

TEST_CASE("a process whose program was deleted is unwound and symbolized") {
  CHECK(Stage().play(R"sh(
    cp "$(which victim)" app
    mkfifo input; ./app <>input & pid=$!
    await '[ -e ready ] && [ $(state $pid) = S ]'; rm app
    crashfold capture --json $pid | jq -r '.frames[1,2] | "\(.name) \(.binary)"'
    kill $pid)sh") == "await_input verified\nmain verified\n");
}

TEST_CASE("a process that UCX froze is the crash that froze it") {
  CHECK(Stage().play(R"(
    UCX_HANDLE_ERRORS=freeze $BUILD/examples/mesh 3 2 2>log & pid=$!
    await 'grep -q frozen log'
    crashfold capture --json $pid | jq -r '.signal, .signature'
    kill -KILL $pid)") == "SIGSEGV\nmesh::Cell::split\n");
}

TEST_CASE("ranks that wait at one place are folded, and the straggler stands out") {
  const std::string shown = Stage().play(R"(
    mpirun -n 4 ranks & 
    await '[ $(cat ready.* | wc -l) = 4 ]'
    crashfold capture $(cat ready.*)
    kill $(cat ready.*); wait
    groups)");
  CHECK_CONTAINS(shown, "3 ranks (0-1, 3) of ranks");
  CHECK_CONTAINS(shown, "rank 2 of ranks");
  CHECK_CONTAINS(shown, "exchange [hang] 3\nstraggle [hang] 1\n");
}

TEST_CASE("a process that can't be captured is explained, and doesn't stop the others") {
  const std::string shown = Stage().play(R"(
    sleep 60 & alive=$!
    true & gone=$!; wait $gone
    python3 -c 'import ctypes, time; ctypes.CDLL(None).ptrace(0, 0, 0, 0); open("ready", "w"); time.sleep(60)' &
    traced=$!; await '[ -e ready ]'
    crashfold capture $gone $traced $alive 2>&1 || echo "status $?"
    kill -KILL $alive $traced
    crashfold capture app 2>&1 || true)");
  CHECK_CONTAINS(shown, "there is no such process");
  CHECK_CONTAINS(shown, "is tracing it already");
  CHECK_CONTAINS(shown, "1 process with 1 thread");
  CHECK_CONTAINS(shown, "status 2");
  CHECK_CONTAINS(shown, "pgrep -x app");
}

}  // namespace crashfold::test
