#include "signature/recursion.h"

#include <algorithm>
#include <tuple>

namespace crashfold {
namespace {

constexpr size_t kLongestCycle = 64;
constexpr size_t kFewestRepeated = 16;  // Open MPI prints 30 frames in all.
constexpr size_t kPlainlyEndless = 200;

bool says_stack_overflow(const Crash& crash) {
  return crash.fault == "stack-overflow" || crash.exception == "RecursionError" ||
         crash.exception.ends_with("StackOverflowError");
}

/// How many calls out of the cycle may stand above it. Nothing if this is no stack overflow: deep
/// but finite recursion looks the same in a trace that is cut, and ends in an ordinary fault.
std::optional<size_t> most_calls_above(const Crash& crash) {
  if (says_stack_overflow(crash)) return kLongestCycle;
  const bool is_plain =
      (crash.signal.empty() || crash.signal == "SIGSEGV" || crash.signal == "SIGBUS") &&
      crash.fault.empty() && crash.exception.empty() && crash.assertion.empty();
  if (!is_plain) return std::nullopt;
  if (!crash.fault_address) return 2;
  // Stacks lie at the top of a 32-bit or 64-bit address space; the heap and null don't.
  const Address address = *crash.fault_address;
  const bool is_high = (address >= 0xb000'0000 && address >> 32 == 0) ||
                       (address >= 0x7000'0000'0000 && address >> 48 == 0) || address >> 44 == 1;
  return is_high ? std::optional<size_t>(8) : std::nullopt;
}

}  // namespace

Function* recursion_culprit(const Crash& crash, std::span<Function* const> own) {
  const std::optional<size_t> most_above = most_calls_above(crash);
  if (!most_above) return nullptr;
  const size_t fewest = says_stack_overflow(crash) ? 2 : kFewestRepeated;
  for (size_t start = 0; start <= *most_above && start < own.size(); ++start) {
    for (size_t period = 1; period <= kLongestCycle && start + 2 * period <= own.size(); ++period) {
      size_t end = start + period;
      while (end < own.size() && own[end]->verdict.name == own[end - period]->verdict.name) ++end;
      const size_t length = end - start;
      const bool fills_trace = end == own.size() || says_stack_overflow(crash);
      if (length < std::max(2 * period, fewest) || (!fills_trace && length < kPlainlyEndless))
        continue;
      return *std::ranges::min_element(
          own.subspan(start, period), {},
          [](const Function* function) { return std::string_view(function->verdict.name); });
    }
  }
  return nullptr;
}

}  // namespace crashfold
