#include "correlate/silent_rank.h"

#include <map>
#include <set>

#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

using Ranks = std::set<std::int64_t>;

std::optional<std::int64_t> odd_one_out(const std::map<std::string, Ranks>& places) {
  std::optional<std::int64_t> odd;
  for (const auto& [place, ranks] : places) {
    if (ranks.size() > 1) continue;
    if (odd) return std::nullopt;
    odd = *ranks.begin();
  }
  return places.size() > 1 ? odd : std::nullopt;
}

}  // namespace

std::optional<std::int64_t> silent_rank(const JobRecord& record) {
  static const Pattern named(R"(Ranks? (\d+) failed to pass)");
  Ranks waiting;
  Ranks all;
  std::map<std::string, Ranks> captured;
  for (const JobDeath& death : record.deaths) {
    const Crash& crash = record.stacks[death.stack];
    if (crash.aftermath == Aftermath::waited) {
      if (const Match found = named.search(death.message.empty() ? crash.message : death.message))
        return parse_number(found[1]);
    }
    if (!death.event.rank || crash.aftermath == Aftermath::launcher) continue;
    all.insert(*death.event.rank);
    const Signature& signature = record.signatures[death.stack];
    if (crash.unwinder == Unwinder::snapshot)
      captured[signature.group + signature.variant].insert(*death.event.rank);
    if (crash.aftermath == Aftermath::waited || crash.aftermath == Aftermath::lost_peer)
      waiting.insert(*death.event.rank);
  }
  if (!captured.empty()) return odd_one_out(captured);
  // Every rank below the highest that was heard of exists too.
  if (waiting.empty() || *waiting.begin() < 0 || std::ssize(waiting) != *all.rbegin())
    return std::nullopt;
  std::int64_t silent = 0;
  while (waiting.contains(silent)) ++silent;
  // A log's excerpt may just lack a rank, unless the launcher names it or many others spoke.
  return all.contains(silent) || waiting.size() > 1 ? std::optional(silent) : std::nullopt;
}

}  // namespace crashfold
