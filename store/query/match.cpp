#include <numeric>

#include "store/query/outline.h"
#include "store/query/queries.h"
#include "store/query/similar.h"
#include "store/record/readings.h"
#include "store/store.h"

namespace crashfold {

StackMatch Store::match(const Crash& symbolized, const Signature& signature) {
  const store::Transaction moment(db_, store::Access::read);
  const std::string group = store::find_place(db_, signature).group;
  StackMatch match{.signature = signature};
  match.signature.verdicts.clear();
  if (db_.value<bool>("SELECT 1 FROM stacks WHERE group_id = $1 LIMIT 1", group)) {
    match.known = store::group_summary(db_, group);
  }
  match.similar = store::similar_to_outline(db_, store::outline_of(symbolized, signature), group);
  return match;
}

std::vector<std::uint32_t> Store::repeats(std::span<const Occurrence> events) {
  const store::Transaction moment(db_, store::Access::read);
  store::Readings readings(db_, events);
  std::vector<std::uint32_t> all(events.size());
  std::iota(all.begin(), all.end(), 0);
  const auto stored = readings.find(all);
  std::erase_if(all, [&](const std::uint32_t& i) {
    Assumed assumed{};
    return !stored[i] ||
           (readings.tell_apart(i, *stored[i], assumed) && !readings.find({&i, 1})[0]);
  });
  return all;
}

std::vector<Similar> Store::similar(std::string_view prefix) {
  const store::Transaction moment(db_, store::Access::read);
  return store::similar_to_group(db_, store::open_group(db_, prefix));
}

}  // namespace crashfold
