#include <random>

#include "tests/unwind/dumping.h"

namespace crashfold::test {
namespace {

TEST_CASE("a core gives the group and the line that the handler gives") {
  for (const std::string way :
       {"null_write", "null_call", "wild_call", "gives_up", "failed_assert", "uncaught",
        "gives_up_in_catch", "divide", "bus", "double_free", "overflow", "thread_overflow",
        "eight_threads", "handler_aborts", "handler_raises", "handler_kills"}) {
    INFO(way);
    DUMPING(scene);
    scene.dump(victim() + ' ' + way);
    scene.play("$PRELOAD " + victim() + ' ' + way);
    // Where a stack overflows depends on where it began.
    const std::string_view filter = contains(way, "overflow") ? ".group" : kGroupAndLine;
    CHECK(scene.read_as("core", filter) == scene.reports(filter));
  }
}

TEST_CASE("a core has the first signal, the last words, the rank and the job") {
  DUMPING(scene);
  scene.dump("OMPI_COMM_WORLD_RANK=3 SLURM_JOB_ID=88 " + victim() + " uncaught");
  CHECK(scene.read_as("core", "[.signal, .message, .rank, .job] | join(\",\")") ==
        "SIGABRT,no such cell,3,88\n");
  scene.dump(victim() + " handler_aborts");
  CHECK(scene.read_as("core", ".signal, .fault_address") == "SIGSEGV\n0x0\n");
}

TEST_CASE("a core reads the same when it is packed, piped or in Apport's report") {
  DUMPING(scene);
  scene.dump(victim() + " null_write");
  const std::string plain = scene.read_as("core", kGroupAndLine);
  CHECK_CONTAINS(plain, " null_write ");
  scene.output(R"sh(
    zstd -q core; lz4 -q core core.lz4; xz -0 -k core
    { printf 'ProblemType: Crash\nSignal: 11\nCoreDump: base64\n'
      gzip <core | split -b 30000 --filter='printf " %s\n" "$(base64 -w0)"'; } >victim.crash)sh");
  for (const std::string_view input :
       {"core.zst", "core.lz4", "core.xz", "<core", "< <(cat core.zst)", "victim.crash"}) {
    INFO(input);
    CHECK(scene.read_as(input, kGroupAndLine) == plain);
  }
}

TEST_CASE("a core and the handler's record of one death count once") {
  DUMPING(scene);
  scene.dump("$PRELOAD " + victim() + " null_write");
  CHECK(scene.output(
            "crashfold ingest >&2 spool; crashfold ingest >&2 core; crashfold ingest >&2 core"
            "\ncrashfold list --json | jq .count") == "1\n");
}

TEST_CASE("a core outlives its build, and isn't read against another") {
  DUMPING(scene);
  scene.write("a.c",
              "int* volatile p;\n__attribute__((noinline)) void fault(void) { *p = 1; }\n"
              "int main(void) { fault(); return 0; }\n");
  for (const std::string_view linking : {"", "-static"}) {
    INFO(linking);
    scene.output(fmt::format("gcc -g -O2 {} a.c -o a", linking));
    scene.dump("../a");
    scene.output("mv a built; sed 's/fault/other/g' a.c | gcc -g -O0 -xc - -o a");
    CHECK_FALSE(contains(scene.run("crashfold symbolize core").out, "other"));
    scene.output("crashfold symbols add built; rm built");
    CHECK_CONTAINS(scene.read_as("core", "[.frames[].function] | join(\" \")"), "fault main");
  }
}

TEST_CASE("a cut core says so, and a damaged one harms nothing") {
  DUMPING(scene);
  scene.dump(victim() + " null_write");
  const Outcome cut = scene.run("head -c 30000 core >cut; crashfold symbolize cut");
  CHECK_CONTAINS(cut.out, "SIGSEGV");
  CHECK_CONTAINS(cut.out + cut.err, "cut");

  std::mt19937 random(16);
  for (int round = 0; round < 12; ++round) {
    std::string bytes = scene.read("core");
    for (int i = 0; i < 40; ++i) bytes[18 + random() % 8000] = static_cast<char>(random());
    scene.write("damaged", bytes);
    CHECK(scene.run("timeout 20 crashfold symbolize damaged").status < 124);
  }
}

TEST_CASE("run mentions the core that was left") {
  DUMPING(scene);
  const std::string command = "sh -c 'ulimit -S -c unlimited; exec " + victim() + " null_write'";
  CHECK_CONTAINS(scene.run("crashfold run -- " + command).err, "left a core");
}

TEST_CASE("Crashpad's dump of a segfault gives the handler's group") {
  const Scene scene;
  SKIP_UNLESS(scene.run("test -x /usr/lib/chromium/chrome_crashpad_handler").status == 0,
              "chromium");
  scene.play(R"sh(
    g++ -g $SOURCE/tests/unwind/crashpad_client.cpp -o client
    $PRELOAD ./client
    mkdir reports; ./client /usr/lib/chromium/chrome_crashpad_handler --database=reports)sh");
  const std::string caught = scene.reports(kGroupAndLine);
  CHECK_CONTAINS(caught, " fault ");
  CHECK(scene.output(fmt::format("crashfold symbolize --json reports/*/*.dmp | jq -r '{}'",
                                 kGroupAndLine)) == caught);
}

}  // namespace
}  // namespace crashfold::test
