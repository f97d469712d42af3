#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "tests/support/sandbox.h"

namespace crashfold::test {

/// A sandbox with tiny programs that fault in an inlined function. Each links trap.c, which prints
/// the stack as glibc does. Tests know their line numbers.
struct Programs : Sandbox {
  Programs() {
    write("trap.c", R"(#include <execinfo.h>
#include <signal.h>
#include <unistd.h>
static void print_stack(int signal, siginfo_t* info, void* context) {
  void* frames[33];
  int depth = backtrace(frames, 32);
#ifdef __powerpc64__
  // Under qemu, backtrace() misses the leaf that was interrupted, and its caller.
  for (int i = depth++; i > 3; --i) frames[i] = frames[i - 1];
  frames[2] = (void*)((ucontext_t*)context)->uc_mcontext.gp_regs[32];
  frames[3] = (void*)((ucontext_t*)context)->uc_mcontext.gp_regs[36];
#endif
  write(1, "Error: signal 11:\n", 18);
  backtrace_symbols_fd(frames, depth, 1);
  _exit(0);
}
__attribute__((constructor)) static void install(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = print_stack, .sa_flags = SA_SIGINFO}, 0);
}
)");
    write("m.c", R"(int* volatile nowhere; volatile int sink;
static inline __attribute__((always_inline)) int split(volatile int* cell) {
  return *cell; }
__attribute__((noinline)) int refine(int* cell) {
  return split(cell) * sink; }
static __attribute__((noinline)) void sweep(void) {
  sink = refine(nowhere); }
int main(void) {
  sweep(); return sink; }
)");
    write("m.cpp", R"(namespace mesh { int* volatile nowhere; volatile int sink;
struct Cell { [[gnu::always_inline]] static int split(volatile int* cell) {
  return *cell; } };
[[gnu::noinline]] static int refine(int* cell) {
  return Cell::split(cell) * sink; }
namespace { [[gnu::noinline]] void sweep() {
  const auto visit = [](int* cell) __attribute__((always_inline)) {
    sink = refine(cell); };
  visit(nowhere); } } }
int main() {
  mesh::sweep(); return mesh::sink; }
)");
    write("m.rs", R"(mod mesh { #[inline(always)] fn split(cell: *const i32) -> i32 {
  unsafe { *std::ptr::read_volatile(&cell) } }
#[inline(never)] pub fn refine(cell: *const i32) -> i32 {
  split(cell) ^ 5 } }
fn main() {
  std::process::exit(mesh::refine((std::env::args().count() * 8) as *const i32)) }
)");
    write("m.f90", R"(module mesh
  integer, pointer, volatile :: nowhere => null()
contains
  integer function split()
    split = nowhere / 3
  end function
  subroutine refine(total)
    total = split() * total
  end subroutine
end module
program solver
  use mesh
  real, volatile :: total = 2
  call refine(total); total = 1
end program
)");
  }

  /// The places in the program's own source that `log` symbolizes to, innermost first, one frame a
  /// line. Warnings follow.
  [[nodiscard]] std::string places(std::string_view options = "") const {
    return output(fmt::format(R"sh(
      crashfold symbolize --json {} log 2>warnings | jq -r '.frames[] | [.inlined[]?, .]
        | map(select(.file // "" | test("(^|/)m\\.[a-z0-9]+$")) | "\(.name):\(.line)")
        | select(length > 0) | join(" < ")'
      cat warnings)sh",
                              options));
  }
};

constexpr std::string_view kPlacesInC = "split:3 < refine:5\nsweep:7\nmain:9\n";
constexpr std::string_view kPlacesInCpp =
    "mesh::Cell::split:3 < mesh::refine:5\n"
    "mesh::(anonymous namespace)::sweep::{lambda}::operator():8 < "
    "mesh::(anonymous namespace)::sweep:9\n"
    "main:11\n";

}  // namespace crashfold::test
