// The work that bench/handler.py times. Prints the seconds that one piece of it takes.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <string_view>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double seconds_each(int count, const auto& work) {
  const auto start = Clock::now();
  for (int i = 0; i < count; ++i) work();
  return seconds_since(start) / count;
}

double fault_to_exit() {
  auto* start = static_cast<Clock::time_point*>(
      mmap(nullptr, sizeof(Clock::time_point), PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  if (fork() == 0) {
    volatile int* volatile null = nullptr;
    *start = Clock::now();
    std::atomic_signal_fence(std::memory_order_seq_cst);
    *null = 1;
  }
  wait(nullptr);
  return seconds_since(*start);
}

void run_true() {
  if (fork() == 0) _exit(execl("/bin/true", "true", nullptr));
  wait(nullptr);
}

void throw_once() {
  static volatile int caught;
  try {
    throw 1;
  } catch (int number) {
    caught = caught + number;
  }
}

}  // namespace

int main(int, char** argv) {
  const std::string_view work = argv[1];
  std::printf("%.9f\n", work == "fault"    ? fault_to_exit()
                        : work == "start"  ? seconds_each(10, run_true)
                        : work == "thread" ? seconds_each(300, [] { std::thread([] {}).join(); })
                                           : seconds_each(3000, throw_once));
}
