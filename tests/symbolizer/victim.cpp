// Crashes, and prints its stack as glibc does. Tests find lines by the marks in the comments.
#include <execinfo.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>

namespace mesh {

int* volatile nowhere;
volatile int sink;

[[gnu::always_inline]] inline int split(const volatile int* cell) {
  return *cell;  // @fault
}

[[gnu::noinline]] int refine(int* cell) {
#ifdef EDITED
  sink = 7;
#endif
  return split(cell) * sink;  // @split
}

namespace {
[[gnu::noinline]] void sweep() {
  const auto visit = [](int* cell) __attribute__((noinline)) {
    sink = refine(cell);  // @refine
  };
  visit(nowhere);
  sink = 2;
}
}  // namespace

[[noreturn, gnu::noinline]] void run() {
  sweep();
  _exit(0);
}

}  // namespace mesh

static void print_stack(int /*signal*/) {
  void* frames[32];
  backtrace_symbols_fd(frames, backtrace(frames, 32), STDOUT_FILENO);
  _exit(0);
}

int main(int argc, char** /*argv*/) {
  std::signal(SIGSEGV, print_stack);
  if (argc > 1) {
    static char stack[1 << 18];
    ucontext_t coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = {stack, 0, sizeof stack};
    coroutine.uc_link = nullptr;
    makecontext(&coroutine, mesh::run, 0);
    setcontext(&coroutine);
  }
  mesh::run();
}
