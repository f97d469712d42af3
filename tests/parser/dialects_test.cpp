#include "tests/parser/parse.h"

namespace crashfold::test {

TEST_CASE("Ceph's numbers are no ranks, and its frames may lack a name, a module or an address") {
  const Crash crash = parse_one(R"(*** Caught signal (Aborted) **
 in thread 7f0000047080 thread_name:solve
 ceph version 16.0.0 (0123456789012345678901234567890123456789) dev
 1: (()+0x8865e2) [0x5600001ea5e2]
 2: /lib64/libpthread.so.0(+0x12b20) [0x7f0000daeb20]
 3: abort()
 4: (mesh::refine(int)+0x91) [0x560000fcaa61]
 5: main()
)");
  CHECK(crash.signal == "SIGABRT");
  CHECK(outline(crash) == "+0x8865e2 < libpthread.so.0+0x12b20 < abort < mesh::refine(int) < main");
  CHECK(crash.frames[1].pc == Pc::trampoline);
}

TEST_CASE("A server's title is not its module, and its faulting frame counts once") {
  const Crash crash = parse_one(R"(1:M 10:41:01.028 # solve crashed by signal: 11
EIP:
solve *:7000 [cluster](refine+0x97)[0x5600005b3077]

Backtrace:
/lib/libc.so.6(+0x3c050)[0x7f0000722050]
solve *:7000 [cluster](refine+0x97)[0x5600005b3077]
solve *:7000 [cluster](+0xfc16c)[0x56000066516c]
)");
  CHECK(outline(crash) == "libc.so.6+0x3c050 < refine < solve+0xfc16c");
}

TEST_CASE("MariaDB's signal is found far above its frames, which name their lines") {
  std::string text = "10:41:01 [ERROR] mysqld got signal 11 ;\n";
  for (int i = 0; i < 30; ++i) text += "We are sorry about this.\n";
  const Crash crash = parse_one(text + R"(sigaction.c:0(__restore_rt)[0x7f0000868890]
src/grid.cc:88(Grid::refine(int*))[0x550000b07292]
??:0(run)[0x550000a07293]
)");
  CHECK(crash.signal == "SIGSEGV");
  CHECK(outline(crash) == "__restore_rt < Grid::refine(int*) grid.cc:88 < run");
}

TEST_CASE("A macOS crash report is one crash, in the thread that crashed") {
  const Crash crash = parse_one(
      "Exception Type:  EXC_BAD_ACCESS (SIGSEGV)\n\nThread 0:: Dispatch queue: main\n"
      "0   solve          \t0x000000010a0bc0a1 main + 20\n\nThread 1 Crashed:\n"
      "0   libmesh.dylib  \t0x000000010b0b8d4a mesh::refine(int) + 42 (grid.cpp:88)\n");
  CHECK(crash.signal == "SIGSEGV");
  CHECK(outline(crash) == "mesh::refine(int) grid.cpp:88");
  CHECK(crash.other_stacks.size() == 1);
}

TEST_CASE("Abseil's frame sizes and Ray's repeat counts are no part of a name") {
  const Crash crash = parse_one(R"(*** SIGSEGV received at time=1700000000 on cpu 3 ***
PC: @ 0x7f0000bb20bc (unknown) mesh::refine()
@ 0x7f0000a42520 3504 (unknown)
@ 0x7f0000b42521 64 mesh::run() [repeated 3x across cluster]
)");
  CHECK(outline(crash) == "? < mesh::refine() < mesh::run()");
}

TEST_CASE("Paddle's stack is turned around, and ends at its handler") {
  const Crash crash = parse_one(R"(C++ Traceback (most recent call last):
--------------------------------------
0   mesh::run()
1   mesh::refine(int)
2   paddle::framework::SignalHandle(char const*, int)

FatalError: `Segmentation fault` is detected by the operating system.
  [SignalInfo: *** SIGSEGV (@0x10) received by PID 42 (TID 0x7f0000604700) from PID 16 ***]
)");
  CHECK(crash.fault_address == 0x10);
  CHECK(outline(crash) == "mesh::refine(int) < mesh::run()");
}

TEST_CASE("Intel's tables stay apart when all ranks' messages come first") {
  const std::string head = "forrtl: severe (174): SIGSEGV, segmentation fault occurred\n";
  const auto table = [](int rank) {
    return fmt::format(R"(Image       PC                Routine            Line        Source
solve       0000000004722054  for__signal_handl     Unknown  Unknown
libc.so.6   000015{}CB708A8C0  Unknown               Unknown  Unknown
solve       0000000004622054  refine_                    88  grid.f90
)",
                       rank);
  };
  const Parsed parsed = parse(head + head + table(1) + table(2));
  REQUIRE(parsed.crashes.size() == 2);
  for (const Crash& crash : parsed.crashes) {
    CHECK(outline(crash) == "for__signal_handl < ? < refine_ grid.f90:88");
  }
}

TEST_CASE("Each of these reports keeps all its frames") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"KeyError       Traceback (most recent call last)\nInput In [3], in <cell line: 2>()\n"
       "----> 2 refine()\n\nFile /my src/grid.py:31, in Grid.refine(self)\n\nKeyError: 1\n",
       "refine grid.py:31 < <module> Input In [3]:2"},
      {"Traceback (most recent call last):\n  File \"a.py\", line 8, in \n    refine()\n"
       "  File \"grid.py\", line 31, in refine\nKeyError: 1\n",
       "refine grid.py:31 < <module> a.py:8"},
      {"stack backtrace:\n   0: core[c1f1a4ba060b9bfa]::panicking::panic_fmt\n"
       "   1: mesh[4ba060b9bfac1f1a]::refine\n             at /my src/grid.rs:88:1\n",
       "core::panicking::panic_fmt < mesh::refine grid.rs:88"},
      {"org.mesh.BadCell: 3\n\tat a.Test.splits a cell(Test.kt:8)\n\tat a.b.c(:12)\n",
       "a.Test.splits a cell Test.kt:8 < a.b.c"},
      {"Error: 3\n    at refine (wasm://wasm/12:wasm-function[3]:0x1a)\n    at /my src/a.js:8:1\n",
       "refine < ? a.js:8"},
      {"Backtrace for this error:\n#0  0x400A12 in refine_ at grid.f90:88 (discriminator 2)\n"
       "#1  0x400B12 in MAIN__ at main.f90:?\n",
       "refine_ grid.f90:88 < MAIN__ main.f90:0"},
  };
  for (const auto& [text, frames] : cases) CHECK(outline(parse_one(text)) == frames);
}

TEST_CASE("newer spellings of known formats") {
  const Crash torch = parse_one(
      "Exception raised from f at a.cpp:1 (most recent call first):\n#4 g() from /src/a.cpp:7\n#5 "
      "f() from libtorch_cpu.so:35108064\n");
  CHECK(torch.frames[1].offset == 35108064);
  CHECK(torch.frames[1].line == 0);
  CHECK(
      parse_one("Process 7 (solve) of user 1 dumped core.\nModule libmesh.so, build-id=6c3e\nStack "
                "trace of thread 7:\n#0  0x00007f000029430a f (libmesh.so + 0x1b530a)\n")
          .frames[0]
          .build_id == "6c3e");
  CHECK(parse_one("[3]<stderr>: Traceback (most recent call last):\n[3]<stderr>:   File \"a.py\", "
                  "line 1, in f\n[3]<stderr>: KeyError: 1\n")
            .event.rank == 3);
  CHECK(parse_one("panic: no\n\ngoroutine 1 [running] {job: 42}:\nmain.f(0xc000748a98)\n\t/a.go:8 "
                  "+0x11\n\ngoroutine 2 [sleep] {job: 43}:\nmain.g()\n\t/a.go:9 +0x11\n")
            .other_stacks.size() == 1);
  CHECK(outline(parse_one("KeyError     Traceback (most recent call last)\n/tmp/a.py in ?()\n---> "
                          "12 f()\n\nKeyError: 1\n")) == "? a.py:12");
}

TEST_CASE("Rich's box is a traceback, though it folds a long path") {
  const Crash crash = parse_one(
      "╭───── Traceback (most recent call last) ─────╮\n│ /srv/main.py:12 in <module>              "
      "   │\n│                                             │\n"
      "│ ❱ 12 refine(grid)                           │\n│                                          "
      "   │\n│ /srv/a/very/long/path/that/goes/on/and/on/g │\n"
      "│ rid.py:88 in refine                         │\n│                                          "
      "   │\n│ ❱ 88 │   return grid[cell]                  │\n"
      "╰─────────────────────────────────────────────╯\nNoCell: 7\n");
  CHECK(outline(crash) == "refine grid.py:88 < <module> main.py:12");
  CHECK(crash.frames[0].statement == "return grid[cell]");
  CHECK(crash.exception == "NoCell");
}

}  // namespace crashfold::test
