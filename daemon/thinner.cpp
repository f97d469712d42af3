#include "daemon/thinner.h"

#include <fmt/format.h>

#include <utility>

#include "daemon/log.h"
#include "daemon/rest.h"
#include "report/facts.h"
#include "store/upkeep/upkeep.h"

namespace crashfold::daemon {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::int64_t kRowsPerStep = 2000;
constexpr auto kSizeInterval = 1min;
/// A pass by age reads every occurrence.
constexpr int kSizeChecksPerAgePass = 6 * 60;

Pruned make_pass(const std::stop_token& stop, const std::string& database,
                 const store::Limits& limits) {
  auto step_start = Clock::now();
  const auto go_on = [&] {
    // A commit that waited for the step looks again within as long as that took.
    const bool goes_on = rest(std::min<Clock::duration>(3 * (Clock::now() - step_start), 1s), stop);
    step_start = Clock::now();
    return goes_on;
  };
  return store::Upkeep(database).thin(limits, {kRowsPerStep, go_on});
}

void run(const std::stop_token& stop, const std::string& database, const store::Limits& limits) {
  bool was_over_limit = false;
  for (int turn = 0; turn == 0 || rest(kSizeInterval, stop); ++turn) {
    try {
      const Pruned pruned = make_pass(
          stop, database,
          turn % kSizeChecksPerAgePass == 0 ? limits : store::Limits{.bytes = limits.bytes});
      if (pruned.thinned > 0) {
        log(Level::info, "thinned " + report::counted(pruned.thinned, "old crash", "old crashes"));
      }
      if (!std::exchange(was_over_limit, pruned.over_limit) && pruned.over_limit) {
        log(Level::warning,
            "the database is over max-size with nothing left to thin, and still takes crashes. "
            "Raise the limit, or run: crashfold db prune");
      }
    } catch (const std::exception& error) {
      log(Level::warning, fmt::format("can't thin old crashes: {}", error.what()));
    }
  }
}

}  // namespace

std::jthread start_thinning(const Settings& settings) {
  const store::Limits limits{settings.max_age, settings.max_bytes};
  if (limits.age == 0s && limits.bytes == 0) return {};
  return std::jthread(run, settings.db, limits);
}

}  // namespace crashfold::daemon
