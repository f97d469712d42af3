#include "signature/signature.h"

#include "signature/normalize.h"
#include "tests/support/sandbox.h"

namespace crashfold::test {
namespace {

Frame named(std::string_view name, std::string_view module = "libmesh.so", Pc pc = Pc::returned) {
  Frame frame;
  frame.function = frame.name = name;
  frame.module = module;
  frame.pc = pc;
  return frame;
}

Crash crash_of(const Cause& cause, std::initializer_list<std::string_view> names) {
  Crash crash{cause};
  for (const std::string_view name : names) crash.frames.push_back(named(name));
  return crash;
}

std::string text_of(const Crash& crash) { return sign(crash, Rules::built_in()).text; }

}  // namespace

TEST_CASE("the culprit is the innermost function that is the program's, inlined or not") {
  Crash crash{{.signal = "SIGSEGV"}};
  crash.frames = {named("any_name", "app"), named("", "libc.so.6", Pc::trampoline),
                  named("__memmove_avx_unaligned", "libc.so.6", Pc::interrupted),
                  named("mesh::refine")};
  crash.frames[3].inlined = {{"std::copy", "std::copy"},
                             {"mesh::split()", "mesh::split", "cell.h", 31}};
  const Signature signature = sign(crash, Rules::built_in());
  CHECK(signature.text == "mesh::split");
  CHECK(signature.culprit.line == 31);
  CHECK(signature.verdicts[0].role == Role::handler);
  CHECK(signature.group == sign(crash_of({}, {"mesh::split"}), Rules::built_in()).group);
}

TEST_CASE("plumbing that lost its name or its module is still no culprit") {
  Frame nameless = named("", "libucs.so.0");
  nameless.offset = 0x2161;
  Crash crash;
  crash.frames = {named("ucs_fatal_error_message", "libucs.so.0"), nameless, named("refine")};
  CHECK(text_of(crash) == "refine");
  crash.frames = {named("ucs_handle_error", "libucs.so.0"), nameless, nameless};
  CHECK(text_of(crash).starts_with("unknown"));
  crash.frames.push_back(nameless);
  CHECK(text_of(crash) == "libucs.so+0x2161");
  crash.frames = {named("__GI_setlocale", ""), named("refine", "")};
  CHECK(text_of(crash) == "refine");
  CHECK(text_of(crash_of({}, {"tvm::runtime::deta", "refine"})) == "refine");
}

TEST_CASE("a handler that raises the signal again is cut too") {
  Crash crash{{.signal = "SIGSEGV"}};
  crash.frames = {named("", "libc.so.6", Pc::trampoline),
                  named("raise", "libc.so.6", Pc::interrupted), named("on_signal"),
                  named("", "libc.so.6", Pc::trampoline),
                  named("refine", "libmesh.so", Pc::interrupted)};
  CHECK(text_of(crash) == "refine");
  crash.frames[1] = named("on_timer", "app", Pc::interrupted);
  CHECK(text_of(crash) == "on_timer");
}

TEST_CASE("kinds of fault in one function are different bugs") {
  CHECK(text_of(crash_of({.signal = "SIGFPE"}, {"f"})) == "f [arithmetic]");
  CHECK(text_of(crash_of({.signal = "SIGABRT"}, {"raise", "abort", "f"})) == "f [abort]");
  CHECK(text_of(crash_of({}, {"raise", "abort", "f"})) == "f [abort]");
  CHECK(text_of(crash_of({.signal = "SIGABRT"}, {"abort", "malloc_printerr", "free", "f"})) == "f");
  CHECK(text_of(crash_of({.assertion = "n  > 0"}, {"__assert_fail", "f"})) ==
        "f [assertion: n > 0]");
  CHECK(text_of(crash_of({.exception = "std::bad_alloc"}, {"__cxa_throw", "f"})) ==
        "f [exception: std::bad_alloc]");
}

TEST_CASE("a fail helper is passed over, unless it faults itself") {
  CHECK(text_of(crash_of({.signal = "SIGABRT"}, {"abort", "app::die", "load"})) == "load [abort]");
  CHECK(text_of(crash_of({.signal = "SIGSEGV"}, {"Player::die", "tick"})) == "Player::die");
  CHECK(text_of(crash_of({}, {"freeze", "tick"})) == "freeze");
}

TEST_CASE("endless recursion is one bug wherever the stack ran out") {
  Crash crash{{.signal = "SIGSEGV"}};
  for (int i = 0; i < 30; ++i) crash.frames.push_back(named(i % 2 == 0 ? "walk" : "visit"));
  CHECK(text_of(crash) == "visit [stack overflow]");
  crash.frames.insert(crash.frames.begin(), {named("leaf"), named("visit")});
  CHECK(text_of(crash) == "visit [stack overflow]");
  crash.fault_address = 8;
  CHECK(text_of(crash) == "leaf");
}

TEST_CASE("a nameless culprit is provisional, and a check's file stands in for it") {
  Crash crash{{.signal = "SIGSEGV"}};
  crash.frames = {named("", "/opt/libmesh.so.2.1")};
  crash.frames[0].offset = 0x1c41;
  CHECK(text_of(crash) == "libmesh.so+0x1c41");
  CHECK(sign(crash, Rules::built_in()).provisional);
  crash.assertion = "ok";
  crash.message_file = "/build/7/grid.cc";
  CHECK(text_of(crash) == "grid.cc [assertion: ok]");
}

TEST_CASE("main and the runtime never gather different programs") {
  for (const std::string_view top : {"main", "__libc_start_main"}) {
    Crash a;
    a.frames = {named(top, "./solve")};
    Crash b;
    b.frames = {named(top, "./render")};
    CHECK(text_of(a) != text_of(b));
  }
}

TEST_CASE("compilers' spellings of one function are one name") {
  for (const std::string_view name :
       {"grid::refine", "grid::refine::{lambda#2}::operator()", "grid::refine::$_0::operator()",
        "grid::(anonymous namespace)::refine", "__grid_MOD_refine", "grid_mp_refine_",
        "_QMgridPrefine", "__grid_MOD_refine._omp_fn.0", "non-virtual thunk to grid::refine",
        "grid::refine::{{closure}}"}) {
    CHECK(normalize_function(name) == "grid::refine");
  }
  for (const std::string_view path : {"/a/libmesh.so.2.1", "libmesh-2.1.so",
                                      "libmesh-a34b3233.so.1", "libmesh6440071248747063071.so"}) {
    CHECK(normalize_module(path) == "libmesh.so");
  }
}

}  // namespace crashfold::test
