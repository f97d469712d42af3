#include "tests/parser/producers.h"

namespace crashfold::test {
namespace {

constexpr std::string_view kFaults = R"(#include <pthread.h>
#include <stdlib.h>
int total;
void refine(int* cell, const char* a_long_name_for_the_grid) { int level = 2; *cell = level; }
int reuse(int* cell) { return *cell; }
void leak(void) { total = malloc(24) != 0; }
int grow(int size) { return size + 2147483647; }
void* count(void* none) { ++total; return none; }
void* fault(void* none) { refine(none, "coarse (8, 8) at grid.c:1"); return none; }
int main(int argc, char** argv) {
  pthread_t one, two;
  int* cell = malloc(4);
  free(cell);
  switch (argv[1][0]) {
    case 's': pthread_create(&one, 0, fault, 0); return pthread_join(one, 0);
    case 'u': return reuse(cell);
    case 'l': leak(); return 0;
    case 'o': return grow(argc);
  }
  pthread_create(&one, 0, count, 0);
  pthread_create(&two, 0, count, 0);
  return pthread_join(one, 0) + pthread_join(two, 0);
})";

}  // namespace

TEST_CASE("gdb's backtraces give one crash in the faulting thread, however they were asked for") {
  const Sandbox box;
  box.write("grid.c", kFaults);
  box.output("gcc -g -w -pthread grid.c -o solve");
  const std::string gdb = "gdb -nx -batch -iex 'set debug-file-directory /none' ";
  const auto live = [&](const std::string& commands) {
    return gdb + "-ex 'run s' " + commands + " solve";
  };
  CHECK_CRASHES(box, live("-ex bt -ex 'gcore dump'"), "gdb SIGSEGV refine:4 +0");
  CHECK_CRASHES(box, live("-ex 'bt full'"), "gdb SIGSEGV refine:4 +0");
  CHECK_CRASHES(box, live("-ex 'thread apply all bt'"), "gdb SIGSEGV refine:4 +1");
  CHECK_CRASHES(box, live("-ex 'set width 40' -ex bt"), "gdb SIGSEGV refine:4 +0");
  CHECK_CRASHES(box, gdb + "-ex bt solve dump", "gdb SIGSEGV refine:4 +0");
  CHECK_CRASHES(box, gdb + "-ex 'thread apply all bt full' solve dump", "gdb SIGSEGV refine:4 +1");
}

TEST_CASE("GCC's and clang's sanitizers give the fault and its line, symbolized or not") {
  for (const std::string compiler : {"gcc", "clang"}) {
    CAPTURE(compiler);
    const Sandbox box;
    box.write("grid.c", kFaults);
    box.output(
        fmt::format("for kind in address thread undefined; do\n"
                    "  {} -g -w -pthread -fsanitize=$kind grid.c -o $kind\ndone",
                    compiler));
    for (const std::string symbolize : {"symbolize=1", "symbolize=0"}) {
      CAPTURE(symbolize);
      // Older sanitizers can't start under a recent kernel's address randomization.
      const std::string run = fmt::format(
          "ASAN_OPTIONS={0} TSAN_OPTIONS={0} UBSAN_OPTIONS={0}:print_stacktrace=1 setarch -R ./",
          symbolize);
      CHECK_CRASHES(box, run + "address u", "sanitizer heap-use-after-free reuse:5 +2");
      CHECK_CRASHES(box, run + "address s", "sanitizer SIGSEGV refine:4 +1");
      CHECK_CRASHES(box, run + "address l", "sanitizer memory-leaks leak:6 +0");
      CHECK_CRASHES(box, run + "thread r", "sanitizer data-race count:8 +3");
      CHECK_CRASHES(box, run + "undefined o", "sanitizer undefined-behavior grow:7 +0");
    }
  }
}

TEST_CASE("glog's and Abseil's handlers give one crash for a signal or a failed check") {
  const Sandbox box;
  box.write("grid.cpp", R"(#include <absl/debugging/failure_signal_handler.h>
#include <absl/debugging/symbolize.h>
#include <glog/logging.h>
void refine(int* cell) { *cell = 1; }
void check(int level) { CHECK_LT(level, 0) << "too deep"; }
int main(int argc, char** argv) {
  google::InitGoogleLogging(argv[0]);
  absl::InitializeSymbolizer(argv[0]);
  if (argv[1][0] == 'a') absl::InstallFailureSignalHandler({});
  else google::InstallFailureSignalHandler();
  if (argv[1][0] == 'c') check(argc);
  refine(nullptr);
})");
  box.output("g++ -g grid.cpp -o solve -lglog -labsl_failure_signal_handler -labsl_symbolize");
  CHECK_CRASHES(box, "./solve signal", "glog SIGSEGV refine:? +0");
  CHECK_CRASHES(box, "./solve abseil", "glog SIGSEGV refine:? +0");
  CHECK_CRASHES(box, "./solve check", "glog  check:? +0");
  CHECK_CONTAINS(box.output("crashfold symbolize --json printed.log | jq .assertion"), "level < 0");
}

TEST_CASE("clang's own crash is one crash, with or without its symbolizer") {
  const Sandbox box;
  box.write("grid.c", "#pragma clang __debug crash\n");
  for (const std::string setting : {"", "LLVM_DISABLE_SYMBOLIZATION=1 "}) {
    const std::string found = crashes_of(box, setting + "clang -fno-crash-diagnostics -c grid.c");
    CHECK_MESSAGE(found.starts_with("llvm "), box.read("printed.log"));
    CHECK_FALSE(contains(found, "\n"));
    CHECK_MESSAGE(!contains(found, "llvm::sys::"), found);
  }
}

TEST_CASE("gfortran's signals and runtime errors give the routine and its line") {
  const Sandbox box;
  box.write("grid.f90", R"(subroutine refine(n)
  integer :: n, cells(2)
  if (n == 0) cells(1) = 8 / n
  cells(n + 2) = 1
end subroutine
program solve
  call refine(command_argument_count())
end program
)");
  box.output("gfortran -g -fcheck=bounds grid.f90 -o solve");
  CHECK_CRASHES(box, "./solve bounds", "gfortran runtime error refine_:4 +0");
#ifdef __x86_64__  // Others divide by zero without a trap.
  CHECK_CRASHES(box, "./solve", "gfortran SIGFPE refine_:3 +0");
#endif
}

}  // namespace crashfold::test
