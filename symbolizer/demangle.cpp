#include "symbolizer/demangle.h"

#define HAVE_DECL_BASENAME 1
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <ctime>
#include <memory>

#include "proto/text.h"

// libiberty's. GCC installs the library without its headers.
extern "C" {
using DemangleCallback = void (*)(const char* text, size_t size, void* output);
int rust_demangle_callback(const char* name, int options, DemangleCallback append, void* output);
int cplus_demangle_v3_callback(const char* name, int options, DemangleCallback append,
                               void* output);
}

namespace crashfold {
namespace {

constexpr size_t kMaxInput = 8 << 10;
constexpr size_t kMaxOutput = 64 << 10;
constexpr long kMaxNanoseconds = 20'000'000;
// The work can double with every ten bytes or so, which leaves a C++ name this short harmless.
constexpr size_t kHarmlessSize = 128;

// The demangler's callback interface keeps its state on the stack, so it can be jumped out of.
thread_local sigjmp_buf* volatile way_out = nullptr;

void give_up(int /*signal*/ = 0) {
  if (way_out != nullptr) siglongjmp(*way_out, 1);
}

/// Calls `give_up` once this thread has used some processor time.
class Alarm {
 public:
  Alarm() = default;
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm() {
    if (exists_) timer_delete(timer_);
  }

  /// 0 cancels.
  bool set(long nanoseconds) {
    const itimerspec when{.it_value = {.tv_nsec = nanoseconds}};
    if (exists_ && timer_settime(timer_, 0, &when, nullptr) == 0) return true;
    exists_ = create();  // For the first time, or again after a fork.
    return exists_ && timer_settime(timer_, 0, &when, nullptr) == 0;
  }

 private:
  bool create() {
    struct sigaction action{};
    action.sa_handler = give_up;
    action.sa_flags = SA_NODEFER | SA_RESTART;
    sigaction(SIGVTALRM, &action, nullptr);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGVTALRM);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    sigevent event{};
    event.sigev_signo = SIGVTALRM;
    event.sigev_notify = SIGEV_THREAD_ID;
    event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
    return timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
  }

  timer_t timer_{};
  bool exists_ = false;
};

struct Output {
  size_t size = 0;
  char text[kMaxOutput];
};

void append(const char* text, size_t size, void* opaque) {
  Output& output = *static_cast<Output*>(opaque);
  if (size > kMaxOutput - output.size) return give_up();
  std::memcpy(output.text + output.size, text, size);
  output.size += size;
}

bool run_demangler(const char* symbol, bool may_be_rust, Output& output) {
  sigjmp_buf here;
  if (sigsetjmp(here, 0) != 0) {
    way_out = nullptr;
    return false;
  }
  way_out = &here;
  // Rust's older names are valid C++ too, so it goes first.
  output.size = 0;
  bool done = may_be_rust && rust_demangle_callback(symbol, 0, append, &output) != 0;
  if (!done) {
    output.size = 0;
    constexpr int kOptions = 1 | 2 | 1 << 18;  // DMGL_PARAMS, DMGL_ANSI, DMGL_NO_RECURSE_LIMIT
    done = cplus_demangle_v3_callback(symbol, kOptions, append, &output) != 0;
  }
  way_out = nullptr;
  return done;
}

/// libiberty's own limit refuses real names of over 1 KiB. What it must guard is an array on the
/// stack, with a slot for each pair of a template and a reference.
bool fits_stack(std::string_view symbol) {
  if (symbol.size() <= 256) return true;
  const auto count = [&](char code) { return std::ranges::count(symbol, code); };
  return symbol.size() <= kMaxInput && count('I') * (count('R') + count('O')) <= 1 << 15;
}

}  // namespace

bool is_mangled(std::string_view symbol) {
  return symbol.starts_with("_Z") ||
         (symbol.size() > 2 && symbol.starts_with("_R") && contains("CINMXY", symbol.substr(2, 1)));
}

std::optional<std::string> demangle(std::string_view symbol) {
  if (!is_mangled(symbol) || !fits_stack(symbol)) return std::nullopt;
  thread_local Alarm alarm;
  thread_local const auto output = std::make_unique<Output>();
  const std::string terminated(symbol);
  const bool is_rust = symbol.starts_with("_R");
  const bool is_timed = is_rust || symbol.size() > kHarmlessSize;
  if (is_timed && !alarm.set(kMaxNanoseconds)) return std::nullopt;
  const bool done = run_demangler(terminated.c_str(), is_rust || contains(symbol, "17h"), *output);
  if (is_timed) alarm.set(0);
  if (!done) return std::nullopt;
  return std::string(output->text, output->size);
}

std::string leading_names(std::string_view symbol) {
  if (!consume(symbol, "_Z")) return {};
  consume(symbol, "Z");  // The function around a local entity.
  const bool is_nested = consume(symbol, "N");
  while (is_nested && !symbol.empty() && contains("rVKRO", symbol.substr(0, 1))) {
    symbol.remove_prefix(1);
  }
  std::string names = consume(symbol, "St") ? "std" : "";
  do {
    consume(symbol, "L");  // Internal linkage.
    const size_t digits = std::min(symbol.find_first_not_of("0123456789"), symbol.size());
    const auto size = parse_number<size_t>(symbol.substr(0, digits));
    if (!size || digits == symbol.size()) break;
    const std::string_view name = symbol.substr(digits, *size);
    if (!names.empty()) names += "::";
    names += name.starts_with("_GLOBAL__N") ? "(anonymous namespace)" : name;
    symbol.remove_prefix(digits + name.size());
  } while (is_nested);
  return names;
}

}  // namespace crashfold
