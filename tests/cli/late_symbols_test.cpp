#include "tests/support/daemon.h"

namespace crashfold::test {
namespace {

/// Two bugs, in two builds of a stripped program. Its debug files are in debug/, and `$HOME/log`
/// has a crash of each bug in each build, as UCX prints them.
constexpr std::string_view kCrashStripped = R"sh(
  cat > app.c <<'END'
static int __attribute__((noinline)) load(volatile int* p) { return *p + PAD; }
static int __attribute__((noinline)) save(volatile int* p) { return *p = PAD; }
int main(int argc, char** argv) { return 1 + (argc > 1 ? save(0) : load(0)); }
END
  mkdir debug
  for level in 0 2; do
    gcc -g -O$level -DPAD=$level app.c -o app$level
    objcopy --only-keep-debug app$level debug/$level.debug && cp app$level whole$level && strip app$level
    for argument in "" save; do UCX_HANDLE_ERRORS=bt LD_PRELOAD=libucs.so.0 $PWD/app$level $argument || :; done
  done > log 2>&1
  groups() { crashfold list --json | jq -r '"\(.signature) \(.culprit.line) \(.count)"' | sort; }
)sh";

const std::string kRightGroups = "load 1 2\nsave 2 2\n";

std::string after_crashes(const Sandbox& box, std::string_view script) {
  return box.output(std::string(kCrashStripped).append(script));
}

TEST_CASE("debug files that come late move stored crashes, though the binaries are gone") {
  const Sandbox box;
  CHECK(after_crashes(box, R"(
    crashfold ingest --json log | jq -r .group > old
    crashfold symbols missing > missing
    rm app0 app2
    crashfold symbols add debug > added; groups)") == kRightGroups);
  CHECK_CONTAINS(box.read("missing"), "app0");
  CHECK_CONTAINS(box.read("added"), "4 moved");
  CHECK(box.output("for id in $(cat old); do crashfold show --json $id | jq -r .signature; done") ==
        "load\nsave\nload\nsave\n");
  CHECK_CONTAINS(box.output("crashfold show $(head -1 old)"), "have moved");
  CHECK_CONTAINS(box.output("crashfold ingest log"), "nothing changed");
  CHECK_FALSE(contains(box.output("crashfold symbols missing"), "app0"));
}

TEST_CASE("a binary that comes late is found by its name, through a running daemon") {
  const Sandbox box;
  const Daemon daemon(box);
  CHECK(after_crashes(box, R"(
    export CRASHFOLD_SOCKET=sock
    rm app0 app2; crashfold ingest log > /dev/null
    mkdir late; mv whole0 late/app0; mv whole2 late/app2
    crashfold symbols add late > /dev/null; groups)") == kRightGroups);
}

TEST_CASE("late symbols for one module leave the lines of another, whose binary is gone") {
  const Sandbox box;
  box.write("lib.c", "int fault(volatile int* p) { return *p; }\n");
  box.write("app.c", "int fault(int*);\nint main(void) { return fault(0) + 1; }\n");
  CHECK(box.output(R"(
    gcc -g -shared -fPIC lib.c -o libfault.so && gcc -g app.c -o app $PWD/libfault.so
    mkdir late && cp libfault.so late && strip libfault.so
    UCX_HANDLE_ERRORS=bt LD_PRELOAD=libucs.so.0 $PWD/app 2> log || crashfold ingest log > /dev/null
    rm app libfault.so; crashfold symbols add late > /dev/null
    crashfold show --json $(crashfold list --json | jq -r .group) |
      jq -r '.sample.frames[] | select(.name == "fault" or .name == "main") | .line')") ==
        "1\n2\n");
}

}  // namespace
}  // namespace crashfold::test
