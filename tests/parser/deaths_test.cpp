#include <map>

#include "tests/parser/parse.h"
#include "tests/support/sandbox.h"
#include "tests/support/traces.h"

namespace crashfold::test {
namespace {

std::string signatures(const Sandbox& box, std::string_view text) {
  box.write("log", text);
  return box.output(
      "crashfold symbolize --json log | jq -r '\"\\(.frames | length) \\(.signature)\"'");
}

TEST_CASE("a death with no stack is grouped by its message and its place") {
  const Sandbox box;
  for (const auto& [text, signature] : std::map<std::string, std::string>{
           {"solve: grid.c:88: refine: Assertion `level < depth' failed.\nAborted (core dumped)",
            "refine [assertion: level < depth]"},
           {"terminate called after throwing an instance of 'Oops'\n  what():  no cell 12",
            "no cell _ [exception: Oops]"},
           {"grid.c:88:7: runtime error: signed integer overflow: 2147483647 + 1",
            "grid.c: signed integer overflow: _ + _ [undefined-behavior]"},
           {"thread 'main' panicked at src/grid.rs:88:17:\nno cell\nnote: run with "
            "`RUST_BACKTRACE=1`",
            "grid.rs:88: no cell [panic]"},
           {"ERROR: Lost atoms: original 4000 current 12 (src/thermo.cpp:439)",
            "thermo.cpp: Lost atoms: original _ current _"},
           {"[9.1] solve[42]: segfault at 18 ip 00007f0000001234 sp 00007ffc0 error 4 in "
            "libmesh.so[7f0000001000+2000]",
            "libmesh.so+0x234"},
           {"1/2 Test #1: refine ....***Exception: SegFault  0.1 sec\n" +
                std::string(100'000, '\n') + "\t1 - refine (SEGFAULT)",
            "test refine [SIGSEGV]"},
           {"run.sh: line 3:  42 Floating point exception(core dumped) ./solve in.txt",
            "solve [arithmetic]"},
           {"Memory access fault by GPU node-2 (Agent handle: 0x55) on address 0x7f00. Reason: "
            "Page not present.",
            "Memory access fault by GPU node_ (Agent handle: _) on address _ Reason: Page not "
            "present. [GPU fault]"}}) {
    CHECK(signatures(box, text + "\n") == "0 " + signature + "\n");
  }
  CHECK(box.run("crashfold ingest --fail-on any log").status == 1);
  CHECK_CONTAINS(box.output("crashfold show $(crashfold list --json | jq -r .group) && crashfold "
                            "export $(crashfold list --json | jq -r .group)"),
                 "no cell");
}

TEST_CASE("alarming words are no death") {
  for (const char* text :
       {"error: no such file", "ERROR: connection refused, retrying",
        "checking for errors: 0 failed, 0 aborted",
        "a.cpp:3:1: error: static assertion failed: too small",
        "a.c:1:10: fatal error: b.h: No such file or directory",
        "This fixes a Segmentation fault (core dumped)",
        "  puts(\"Caught signal 11 (Segmentation fault)\");",
        "g_object_unref: assertion 'G_IS_OBJECT (object)' failed", "Aborted 3 transactions",
        "with raises(KeyError):\n    cache.get(42)\n    cache.set(43)\n    cache.pop(44)",
        "Error: 3 tests failed\na.c:2:3: error: x\na.c:4:3: note: y\na.c:9:3: warning: z"}) {
    CHECK_MESSAGE(parse(std::string(text) + "\n").crashes.empty(), std::string(text));
  }
}

TEST_CASE("a death counts once, whoever else tells of it") {
  const Sandbox box;
  box.write("a.c",
            "#include <assert.h>\nint main(int n, char** v) { assert(n > 1); return *(volatile "
            "int*)0; }\n");
  const Parsed twice = parse(box.run("gcc a.c; ./a.out; ./a.out 1; ./a.out 1; true").err);
  REQUIRE(twice.crashes.size() == 3);
  CHECK(twice.crashes[0].assertion == "n > 1");
  CHECK(twice.crashes[2].signal == "SIGSEGV");

  const std::string shell = "Segmentation fault (core dumped)\n";
  CHECK(parse(ucx_trace(100) + shell + "make: *** [Makefile:3: test] Error 139\n").crashes.size() ==
        1);
  CHECK(parse(ucx_trace(100) + shell + shell).crashes.size() == 2);
  CHECK(parse(ucx_trace(100) + std::string(100'000, '\n') + shell).crashes.size() == 2);
}

TEST_CASE("the words above a stack are its cause") {
  const std::string frames = "./solve(refine+0x9)[0x4012c4]\n./solve(main+0x20)[0x401390]\n";
  for (const char* words : {"/src/grid.c:88: GGML_ASSERT(level < depth) failed",
                            "/src/grid.c: 88: FAILED ceph_assert(level < depth)",
                            "Assertion failed in file /src/grid.c at line 88: level < depth"}) {
    const Crash crash = parse_one(words + ("\n" + frames));
    CHECK(crash.assertion == "level < depth");
    CHECK(crash.message_file == "/src/grid.c");
    CHECK(crash.message_line == 88);
  }
}

TEST_CASE("one failure is one crash, however often it is printed") {
  const std::string version = " ceph version 18.2.0 (" + std::string(40, 'a') + ") reef (stable)\n";
  const std::string frames = "(OSD::refine()+0x78) [0x557114ebfb38]\n";
  const std::string failure =
      "OSD.cc: In function 'void OSD::refine()' thread 7f66694b9700 time 2026-03-01\nOSD.cc: 88: "
      "FAILED ceph_assert(ok)\n" +
      version + " 1: " + frames + " 2: (OSD::run()+0x12) [0x557114ebfd9a]\n";
  const std::string abort =
      "*** Caught signal (Aborted) **\n in thread 7f66694b9700 thread_name:osd\n" + version +
      " 1: gsignal()\n 2: abort()\n 3: " + frames + " 4: (OSD::run()+0x12) [0x557114ebfd9a]\n";
  const Crash ceph = parse_one(failure + abort + std::string(5000, '\n') + failure + abort);
  CHECK(ceph.assertion == "ok");
  CHECK(ceph.signal == "SIGABRT");

  const std::string worker =
      "Traceback (most recent call last):\n  File \"grid.py\", line 88, in refine\n    "
      "grid[cell]\nKeyError: 'cell'\n";
  const std::string parent =
      "Traceback (most recent call last):\n  File \"spawn.py\", line 2, in join\n    raise "
      "error\nProcessRaisedException: \n\n";
  const Crash spawned =
      parse_one(parent + "-- Process 2 terminated with the following error:\n" + worker);
  CHECK(spawned.exception == "KeyError");
  CHECK(spawned.event.rank == 2);
  CHECK(parse(worker + "\nRoot Cause (first observed failure):\n  traceback : " + worker)
            .crashes.size() == 1);
}

}  // namespace

}  // namespace crashfold::test
