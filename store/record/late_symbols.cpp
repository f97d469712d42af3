#include <set>

#include "store/record/samples.h"
#include "store/store.h"
#include "store/triage/refiling.h"

namespace crashfold {

MissingModules Store::missing(const ListMissing& request) {
  auto rows =
      db_.query(R"(SELECT m.name, m.build_id, max(m.unresolved), sum(s.count * m.hides_culprit),
                             sum(s.count), count(DISTINCT s.group_id)
                           FROM stack_modules m JOIN stacks s ON s.id = m.stack WHERE m.unresolved > 0
                           GROUP BY m.name, m.build_id ORDER BY 4 DESC, 5 DESC, 1, 2)");
  MissingModules missing;
  int why = 0;
  for (MissingModule row;
       (request.limit == 0 || missing.modules.size() < request.limit) &&
       rows.next(row.module, row.build_id, why, row.explains, row.count, row.groups);) {
    row.unresolved = static_cast<Unresolved>(why);
    missing.modules.push_back(row);
  }
  return missing;
}

StoredStacks Store::stacks(const FindStacks& request) {
  constexpr std::int64_t kPage = 200;
  constexpr size_t kPageBytes = 8 << 20;
  const store::Transaction moment(db_, store::Access::read);
  std::set<store::Id> ids;
  const auto collect = [&](const char* sql, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      auto rows = db_.query(sql, value, request.after, kPage);
      for (store::Id id = 0; rows.next(id);) ids.insert(id);
    }
  };
  collect(
      "SELECT DISTINCT stack FROM stack_modules WHERE build_id = $1 AND stack > $2 AND unresolved "
      "> 0 ORDER BY 1 LIMIT $3",
      request.build_ids);
  collect(
      "SELECT DISTINCT stack FROM stack_modules WHERE name = $1 AND stack > $2 AND unresolved > 0 "
      "ORDER BY 1 LIMIT $3",
      request.modules);

  StoredStacks page;
  size_t bytes = 0;
  for (auto id = ids.begin();
       id != ids.end() && std::ssize(page.stacks) < kPage && bytes < kPageBytes; ++id) {
    page.stacks.push_back({store::sample_of(db_, *id, &bytes), *id});
  }
  return page;
}

Moves Store::improve(std::span<const StoredStack> stacks, std::span<const Signature> signatures) {
  store::Transaction transaction(db_, store::Access::write);
  store::Refiling refiling(db_, "", "late symbols");
  for (size_t i = 0; i < stacks.size(); ++i) {
    const store::Id id = stacks[i].id;
    if (!db_.value<bool>("SELECT 1 FROM stacks WHERE id = $1", id)) continue;  // It was forgotten.
    // Its key stays, so the same crash from a sender who still has no symbols gains them too.
    store::replace_sample(db_, id, {store::sample_of(db_, id).received, stacks[i].symbolized});
    refiling.add(id, stacks[i].symbolized, signatures[i]);
  }
  Moves moves = refiling.finish();
  transaction.commit();
  return moves;
}

}  // namespace crashfold
