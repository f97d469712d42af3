#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace crashfold {

/// Calls `job(0)` to `job(count - 1)`, begun in that order, on up to eight cores. Returns when all
/// have ended, and passes on an exception that one threw.
template <typename Job>
void in_parallel(size_t count, const Job& job) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = 0; (index = next++) < count;) job(index);
  };
  const size_t threads =
      count < 2 ? 1 : std::min<size_t>({count, std::thread::hardware_concurrency(), 8});
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < threads; ++i) {
    others.push_back(std::async(std::launch::async | std::launch::deferred, work));
  }
  work();
  for (auto& other : others) other.get();
}

}  // namespace crashfold
