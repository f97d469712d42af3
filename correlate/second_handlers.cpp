#include "correlate/second_handlers.h"

#include <algorithm>

#include "correlate/addresses.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kProcessesRemembered = 1 << 15;
constexpr size_t kThreadDigits = 12;
constexpr std::chrono::minutes kLongestDeath{10};

}  // namespace

bool SecondHandlers::is_reprint(const Crash& crash) {
  // A thread's address is as random as a pid. Ceph prints it, and its stack again with its log.
  const bool names_process = !crash.event.host.empty() && crash.event.pid;
  const bool names_thread = crash.thread.size() >= kThreadDigits && parse_hex(crash.thread);
  if (crash.frames.empty() || (!names_process && !names_thread)) return false;
  if (faults_.size() >= kProcessesRemembered) faults_.clear();
  Fault fault{hash64(crash.format), hash64(crash.signal.empty() ? "SIGABRT" : crash.signal),
              crash.event.time};
  const std::span<const Frame> frames = below_handler(crash);
  for (size_t i = 0; i < std::min(frames.size(), fault.addresses.size()); ++i) {
    fault.addresses[i] = frames[i].address.value_or(0);
  }
  const auto [entry, is_first] = faults_.try_emplace(
      names_process ? hash64(crash.event.host) + *crash.event.pid : hash64(crash.thread), fault);
  Fault& first = entry->second;
  if (is_first) return false;
  const bool is_soon = !first.time || !fault.time || abs(*first.time - *fault.time) < kLongestDeath;
  const auto is_printed = [&](Address address) {
    return address != 0 && holds(crash.frames, address);
  };
  const bool fits = first.addresses[0] != 0 && fault.addresses[0] != 0
                        ? std::ranges::any_of(first.addresses, is_printed)
                        : first.signal == fault.signal;
  if ((first.printer != fault.printer || !names_process) && is_soon && fits) return true;
  first = fault;
  return false;
}

}  // namespace crashfold
