#include "tests/parser/parse.h"

namespace crashfold::test {

TEST_CASE("UCX's signal line gives the process and the fault, and its handler is told apart") {
  const Crash crash = parse_one(R"(step 41 done
[n7:4242:0:4250] Caught signal 11 (Segmentation fault: address not mapped to object at address 0x18)
==== backtrace (tid:   4250) ====
 0  /lib/libucs.so.0(ucs_handle_error+0x2dc) [0x7f0000506e9c]
 1  /lib/libucs.so.0(+0x2908c) [0x7f000050708c]
 2  /lib/libucs.so.0(+0x2923a) [0x7f000050723a]
 3  /lib/libc.so.6(+0x3c050) [0x7f00001f9050]
 4  /opt/my app/libmesh.so(_ZN4mesh6refineEv+0x9) [0x7f00005482f3]
 5  ./solve() [0x4012c4]
=================================
)");
  CHECK(crash.format == "ucx");
  CHECK(crash.signal == "SIGSEGV");
  CHECK(crash.fault_address == 0x18);
  CHECK(crash.event.host == "n7");
  CHECK(crash.event.pid == 4242);
  CHECK(crash.frames[3].pc == Pc::trampoline);
  CHECK(crash.frames[4].pc == Pc::interrupted);
  CHECK(crash.frames[4].module == "/opt/my app/libmesh.so");
  CHECK(crash.frames[4].symbol_offset == 9);
  CHECK(crash.frames[5].offset == 0x4012c4);
  CHECK_FALSE(crash.tail_missing);
}

TEST_CASE("UCX's assertion keeps its expression, above source lines and BFD's frames") {
  const Crash crash =
      parse_one(R"([n7:51   :1:77]  ep.c:40 Assertion `ep->refs > 0' failed: ep=0xd16da0

/src/ep.c: [ ep_put() ]
      ...
==>    40     ucs_assertv(ep->refs > 0, "ep=%p", ep);

==== backtrace (tid:     77) ====
 0 0x0000000000027edb ep_put()  /src/ep.c:40
 1 0x000000000002973b worker_progress()  ???:0
)");
  CHECK(crash.assertion == "ep->refs > 0");
  CHECK(crash.signal.empty());
  CHECK(crash.event.pid == 51);
  CHECK(outline(crash) == "ep_put ep.c:40 < worker_progress");
  CHECK(crash.tail_missing);
}

TEST_CASE("a signal line with no trace is a crash with no frames") {
  const Parsed parsed = parse(
      "[a:1:0:1] Caught signal 8 (Floating point exception)\n"
      "[b:2:0:2] Caught signal 8 (Floating point exception)\n");
  REQUIRE(parsed.crashes.size() == 2);
  CHECK(parsed.crashes[1].frames.empty());
  CHECK(parsed.crashes[1].event.host == "b");
  CHECK(parsed.summary.signals_without_trace == 2);
}

TEST_CASE("dmlc's check is keyed on its expression, and a rethrow is the same crash") {
  const Crash crash = parse_one(R"([10:00:01] src/load.cc:9: While loading:
[10:00:01] src/grid.cc:88: Check failed: f(a, b) < depth (9 vs. 8) : too deep
Stack trace:
  [bt] (0) app(dmlc::LogMessageFatal::~LogMessageFatal()+0x79) [0x559c0d03d9a9]
  [bt] (1) app(mesh::Grid<int>::operator()(std::function<void (int)>) const+0x32c) [0x559c0d03e000]

Stack trace:
  [bt] (0) app(dmlc::LogMessageFatal::~LogMessageFatal()+0x79) [0x559c0d03d9a9]
  [bt] (1) app(+0x2e5fd) [0x559c0d0275fd]
)");
  CHECK(crash.assertion == "f(a, b) < depth");
  CHECK(crash.message_file == "src/grid.cc");
  CHECK(crash.frames[1].symbol == "mesh::Grid<int>::operator()(std::function<void (int)>) const");
  CHECK(crash.other_stacks.size() == 1);
}

TEST_CASE("TVM's frames come out innermost first, whichever way they were printed") {
  const Crash inside_python = parse_one(R"(  2: TVMFuncCall
  1: tvm::Plan::Run(int)
        at /tvm/plan.cc:20
  0: tvm::Plan::Step()
  File "/tvm/plan.cc", line 7
TVMError: Check failed: (n > 0) is false: empty plan
)");
  CHECK(outline(inside_python) ==
        "tvm::Plan::Step() < tvm::Plan::Run(int) plan.cc:20 < TVMFuncCall");
  CHECK(inside_python.assertion == "n > 0");
  CHECK(outline(parse_one("Stack trace:\n  0: tvm::Plan::Step()\n  1: main\n")) ==
        "tvm::Plan::Step() < main");
}

TEST_CASE("Open MPI's reprint of the fault that UCX printed is not a second crash") {
  const Crash crash = parse_one(R"([n7:42:0:42] Caught signal 11 (Segmentation fault)
==== backtrace (tid:     42) ====
 0 0x0000000000012980 __funlockfile()  :0
 1 0x00000000004c16a5 refine()  grid.c:8
=================================
[n7:00042] *** Process received signal ***
[n7:00042] Signal: Segmentation fault (11)
[n7:00042] [ 0] /lib/libpthread.so.0(+0x12980)[0x7fea47149980]
[n7:00042] [ 1] ./solve[0x4c16a5]
[n7:00042] *** End of error message ***
)");
  CHECK(crash.format == "ucx");
  CHECK(outline(crash.other_stacks.at(0).frames) == "libpthread.so.0+0x12980 < solve+0x4c16a5");
}

TEST_CASE("the runtime's last words explain an abort, but not a later fault") {
  const std::string frames =
      "./app(on_signal+0x20)[0x5500000011aa]\n"
      "/lib/libc.so.6(+0x3c050)[0x7f00001f9050]\n"
      "./app(+0x1290)[0x550000001290]\n";
  const std::string thrown =
      "terminate called after throwing an instance of 'std::range_error'\n"
      "  what():  too far\n";
  const Crash abort = parse_one(thrown + "Error: signal 6:\n" + frames);
  CHECK(abort.exception == "std::range_error");
  CHECK(abort.message == "too far");
  CHECK(abort.frames[2].pc == Pc::interrupted);
  CHECK(parse_one("app: a.c:3: f: Assertion `p != 0' failed.\nsignal 6\n" + frames).assertion ==
        "p != 0");
  CHECK(parse_one(thrown + "Error: signal 11:\n" + frames).exception.empty());
}

TEST_CASE("SpiderMonkey's frames lose their asynchronous cause and keep the error above them") {
  const Crash crash = parse_one(R"(console.error: TypeError: grid is undefined
Stack trace:
refine@resource://app/grid.sys.mjs:88:17
async*run/<@https://example.org/main.js:12:3
@https://example.org/main.js:40:1
mail me@example.org:25
)");
  CHECK(crash.exception == "TypeError");
  CHECK(outline(crash) == "refine grid.sys.mjs:88 < run/< main.js:12 < ? main.js:40");
}

TEST_CASE("Safari's, WebAssembly's, the shell's and the console's frames make one stack each") {
  CHECK(outline(parse_one("TypeError: no\nf@https://a.org/a.js:1:2\nmap@[native code]\n"
                          "https://a.org/a.js:5:6\nglobal code@https://a.org/a.js:9:3\n")) ==
        "f a.js:1 < ? a.js:5 < global code a.js:9");
  CHECK(outline(parse_one("RuntimeError: no\ncut@https://a.org/m.wasm:wasm-function[7]:0x1a\n"
                          "run@https://a.org/a.js:9:3\n")) == "cut m.wasm:0 < run a.js:9");
  CHECK(outline(parse_one("Error: no\nf@a.js:1:10\n@a.js:3:1\n")) == "f a.js:1 < ? a.js:3");
  CHECK(outline(parse_one("Uncaught TypeError: no\n    f https://a.org/a.js:12\n"
                          "    <anonymous> https://a.org/a.js:20\n")) == "f a.js:12 < ? a.js:20");
}

TEST_CASE("a static executable's bare addresses are a trace below a signal, and only there") {
  const std::string frames = "[0x4017cd]\n[0x408a20]\n[0x401807]\n[0x4015d1]\n";
  const Crash crash = parse_one("Error: signal 11:\n" + frames);
  CHECK(crash.frames[2].offset == 0x401807);
  CHECK(crash.frames[2].pc == Pc::interrupted);
  CHECK(parse_one("web | signal 11\nweb | [0x4017cd]\nweb | [0x408a20]\nweb | [0x401807]\n")
            .frames.size() == 3);
  CHECK(parse("free list:\n" + frames).crashes.empty());
}

TEST_CASE("an ordinary log line above a trace is not its cause") {
  CHECK(parse_one("installed a handler for SIGTERM\n./app(f+0x19) [0x400b3d]\n"
                  "./app(main+0x9) [0x400bc1]\n")
            .signal.empty());
  const Crash crash = parse_one(
      "[10:40:00] src/prune.cc:74: pruned\n"
      "xgboost.core.XGBoostError: bad depth\nStack trace:\n"
      "  [bt] (0) /lib/libmesh.so(+0x1111) [0x7f0000001111]\n");
  CHECK(crash.message == "bad depth");
  CHECK(crash.message_file.empty());
}

TEST_CASE("a UCX transport's fatal error keeps its process and message") {
  const Crash crash = parse_one(R"([n1:51 :0:51] ib_mlx5_log.c:145  Transport retry count exceeded
[n1:51 :0:51] ib_mlx5_log.c:145  RC QP 0x12 wqe[0]: SEND
==== backtrace (tid:     51) ====
 0 0x0000000000012b20 poll_cq()  cq.c:3
=================================
)");
  CHECK(crash.event.pid == 51);
  CHECK(crash.message == "Transport retry count exceeded");
}

TEST_CASE("Red Hat's name for the trampoline is known") {
  CHECK(
      parse_one("==== backtrace ====\n 0 0x0000000000012b20 .annobin_sigaction.c()  sigaction.c:0\n"
                " 1 0x0000000000401234 solve()  s.c:12\n")
          .frames[0]
          .pc == Pc::trampoline);
}

TEST_CASE("a rank that stalls after its header takes no other rank's frames") {
  const auto header = [](int pid, std::string_view signal) {
    return fmt::format("[n1:{0} :0:{0}] Caught signal {1}\n==== backtrace (tid: {0}) ====\n", pid,
                       signal);
  };
  const auto frames = [](std::string_view name) {
    return fmt::format(" 0 0x0000000000401234 {}()  s.c:1\n=================================\n",
                       name);
  };
  const std::string_view fault = "11 (Segmentation fault)";
  const Parsed parsed =
      parse(header(71, "8 (Floating point exception)") + header(72, fault) + frames("load") +
            header(73, fault) + frames("store") + frames("divide"));
  std::vector<std::string> found;
  found.reserve(parsed.crashes.size());
  for (const Crash& crash : parsed.crashes) {
    found.push_back(fmt::format("{} {}", crash.event.pid.value_or(0), crash.frames[0].symbol));
  }
  REQUIRE(found == std::vector<std::string>{"72 load", "73 store", "71 divide"});
  CHECK(parsed.crashes[0].warnings.size() == 1);
  CHECK(parsed.crashes[1].warnings.empty());
}

TEST_CASE("TVM's frames and error survive flattening") {
  const Crash crash = parse_one(
      "Traceback (most recent call last): 1: tvm::Build() at /src/b.cc:4 0: tvm::Plan(int) "
      "at /src/p.cc:9 File \"/src/p.cc\", line 9 InternalError: Check failed: (a == b) is "
      "false:\n");
  CHECK(outline(crash) == "tvm::Plan(int) p.cc:9 < tvm::Build() b.cc:4");
  CHECK(crash.assertion == "a == b");
}

TEST_CASE("Open MPI's frames keep text that was wrapped or torn off their numbers") {
  const Parsed parsed = parse(R"([n1:51] *** Process received signal ***
[n1:51] [ 0]
/lib/libc.so.6(+0x3c050)[0x7fedd87c6050]
[n1:51] [ 1] [n1:52] *** Process received signal ***
[n1:52] [ 0] /lib/libc.so.6(+0x3c050)[0x7f1dd87c6050]
/lib/libc.so.6(+0x2724a)[0x7fedd87b124a]
[n1:51] *** End of error message ***
[n1:52] *** End of error message ***
)");
  REQUIRE(parsed.crashes.size() == 2);
  CHECK(outline(parsed.crashes[0]) == "libc.so.6+0x3c050 < libc.so.6+0x2724a");
}

TEST_CASE("logs that print addresses hold no crash") {
  CHECK(parse("mapped [0x7f0000001000]\nmapped [0x7f0000002000]\nqp[0x1a] up\nqp[0x1b] up\n"
              "Stack trace:\n(none)\n1: tvm::Plan is slow\n")
            .crashes.empty());
}

}  // namespace crashfold::test
