#include <map>

#include "proto/json.h"
#include "store/errors.h"
#include "store/record/samples.h"
#include "store/store.h"

namespace crashfold {

JobRecord Store::job(const ExplainJob& request) {
  const store::Transaction moment(db_, store::Access::read);
  struct Row {
    JobDeath death;
    store::Id stack = 0;
    std::string circumstances;
  };
  std::vector<Row> found;
  // No index leads from a job to its occurrences, so a job that isn't there is told first.
  if (!request.job.empty() &&
      db_.value<bool>("SELECT 1 FROM contexts WHERE job = $1 LIMIT 1", request.job)) {
    auto rows = db_.query(
        R"(SELECT o.key, o.stack, o.time, o.pid, o.rank, h.name, c.project, c.release, c.tags, s.owner
        FROM occurrences o CROSS JOIN contexts c CROSS JOIN hosts h CROSS JOIN stacks s
        WHERE o.context IN (SELECT id FROM contexts WHERE job = $1) AND c.id = o.context AND h.id = o.host AND s.id = o.stack
        ORDER BY o.time, o.stack, o.rank, o.key)",
        request.job);
    Row row;
    Event& event = row.death.event;
    for (Time time; rows.next(event.key, row.stack, time, event.pid, event.rank, event.host,
                              event.project, event.release, row.circumstances, event.user);) {
      event.time = time;
      if (request.user.empty() || event.user == request.user) found.push_back(row);
    }
  }
  if (found.empty()) {
    throw store::UnknownGroup(fmt::format(
        "no crash of job \"{}\" is stored. To read its log: crashfold why LOG", request.job));
  }
  JobRecord record{.job = request.job};
  std::map<store::Id, std::uint32_t> places;
  std::map<std::string, Circumstances> parsed;
  for (auto& [death, stack, json] : found) {
    const auto [place, is_new] = places.try_emplace(stack, record.stacks.size());
    if (is_new) {
      record.stacks.push_back(store::symbolized_of(db_, stack));
      db_.query("SELECT group_id FROM stacks WHERE id = $1", stack)
          .next(record.signatures.emplace_back().group);
    }
    const auto [circumstances, unseen] = parsed.try_emplace(json);
    if (unseen) circumstances->second = from_json<Circumstances>(json);
    death.stack = place->second;
    death.event.job = request.job;
    death.event.step = circumstances->second.step;
    death.event.test = circumstances->second.test;
    record.deaths.push_back(std::move(death));
  }
  return record;
}

}  // namespace crashfold
