#pragma once

// docs/daemon.md states these limits. Those that depend on the site are settings.

#include <chrono>
#include <cstddef>

namespace crashfold::daemon::limits {

/// A longer first line can only be a request.
constexpr size_t kGreetingBytes = 64 << 10;
constexpr size_t kRequestBytes = 64 << 20;
constexpr size_t kUnreadAnswerBytes = 32 << 20;
/// What all connections hold between them. Past it, the one that holds most is ended.
constexpr size_t kHeldBytes = 128 << 20;
/// What one of them may hold of an export or of interleaved ranks, to sort it.
constexpr size_t kSortedBytes = 64 << 20;
/// With this much waiting to be stored, a client that already has work waiting isn't read.
constexpr size_t kBusyQueueBytes = 24 << 20;
/// With this much, a user who has more than a fair share of it is refused.
constexpr size_t kFullQueueBytes = 96 << 20;
/// How long one stack may take to symbolize. The largest libraries take a few seconds.
constexpr std::chrono::seconds kSymbolizing{60};
/// How long one module may take to index, at the lowest priority on a busy machine.
constexpr std::chrono::seconds kIndexing{3600};
/// Of these, one user may have a quarter. One that is left out is noticed at its next crash.
constexpr size_t kWaitingModules = 256;

}  // namespace crashfold::daemon::limits
