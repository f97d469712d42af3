#include <random>

#include "proto/json.h"
#include "store/store.h"
#include "store/upkeep/upkeep.h"
#include "tests/store/stored.h"
#include "tests/support/postgres.h"

namespace crashfold::test {
namespace {

using namespace std::chrono_literals;
using store::Access;

const store::Pace kSmallSteps{7, [] { return true; }};
const Time kStart = floor<std::chrono::hours>(now()) - 100h;

/// A store with three stacks in the groups "aa" and "bb".
struct Shelf {
  Sandbox box;
  Path database = new_database(box);
  Store store{database, Access::write};
  store::Upkeep upkeep{database};
  Sample sample{.received = {.event = {.host = "node0"}}};

  /// Crash `id` is always the same, from up to 100 hours ago.
  std::vector<Filing> record(int first, int count) {
    std::vector<SignedStack> stacks;
    for (const char* name : {"aa1", "aa2", "bb1"}) {
      const std::string group(name, 2);
      stacks.push_back({Key::of(name), &sample, {.text = group, .group = group, .variant = name}});
    }
    std::vector<Occurrence> events;
    for (int id = first; id < first + count; ++id) {
      Occurrence& event = events.emplace_back(Occurrence{.stack = id % 3U});
      event.key = KeyBuilder().add(id).take();
      event.time = kStart + id * 7919 % 20 * 5h + id % 3600 * 1s;
      event.host = fmt::format("node{}", id % 4);
      event.release = fmt::format("1.{}", id % 7);
      event.rank = id % 2;
    }
    return store.record(stacks, {.occurrences = events});
  }

  /// All that thinning must leave as it is.
  std::string answers() {
    std::string all;
    for (const Filter& filter : {Filter{}, Filter{kStart + 30h}, Filter{.releases = {"1.2"}}}) {
      for (Group& group : store.list({.filter = filter}).groups) {
        for (const char* by : {"release", "variant", "day"}) {
          Breakdown breakdown = store.break_down({.group = group.id, .by = by});
          breakdown.group.trend = group.trend = {};  // They move with the clock.
          all += to_json(breakdown) + to_json(group) + '\n';
        }
      }
    }
    return all;
  }
};

TEST_CASE("a thinned store answers as a whole one does, through repeats and forgetting") {
  Shelf whole;
  Shelf thin;
  std::mt19937 random(3);
  std::int64_t thinned = 0;
  for (int round = 0; round < 8; ++round) {
    const int first = static_cast<int>(random() % 40) + round * 30;
    CHECK((whole.record(first, 60) == thin.record(first, 60)));
    const store::Limits limits{.age = random() % 19 * 5h + 2h};
    const std::int64_t foreseen = thin.upkeep.foresee(limits).thinned;
    CHECK(thin.upkeep.thin(limits, kSmallSteps).thinned == foreseen);
    thinned += foreseen;
    CHECK(whole.answers() == thin.answers());
  }
  CHECK(thinned > 150);
  for (const Forget& request :
       {Forget{{.release = "1.3"}}, Forget{.until = kStart + 11h}, Forget{.groups = {"bb"}}}) {
    const Forgotten forgotten = thin.store.forget(request);
    CHECK(forgotten.crashes > 0);
    CHECK(to_json(whole.store.forget(request)) == to_json(forgotten));
    CHECK(whole.answers() == thin.answers());
    CHECK(thin.upkeep.check().problems.empty());
  }
  // Just those that were forgotten count again.
  const std::vector<Filing> again = thin.record(0, 270);
  CHECK((whole.record(0, 270) == again));
  CHECK(std::ranges::count(again, true, &Filing::is_new) == 1);
  CHECK(whole.answers() == thin.answers());
}

TEST_CASE("thinning leaves each stack one occurrence, and the rest with no host or rank") {
  Shelf shelf;
  shelf.record(0, 90);
  const Pruned pruned = shelf.upkeep.prune({.bytes = 1}, kSmallSteps);
  CHECK((pruned.thinned == 87 && pruned.crashes == 90 && pruned.over_limit));
  for (const char* by : {"host", "rank"}) {
    const std::vector<Share> shares = shelf.store.break_down({.group = "bb", .by = by}).shares;
    REQUIRE(shares.size() == 2);
    CHECK((shares[0].name.empty() && shares[0].count == 29 && shares[1].count == 1));
  }
  const Bundle bundle = shelf.store.bundle({.groups = {"aa"}});
  CHECK((bundle.submit.occurrences.size() == 2 && bundle.left_out == 58));
  CHECK((shelf.store.repeats(std::vector{test::event(5), test::event(90)}) == std::vector{0U}));

  CHECK(shelf.store.group("bb", 1).sample.received.event.host == "node0");
  CHECK(shelf.store.list({.filter = {.hosts = {"node0"}}}).undecided == 87);
  CHECK(shelf.store.forget({.host = "node0"}).undecided == 87);
  CHECK(shelf.store.group("bb", 1).sample.received.event.host.empty());
  CHECK(shelf.upkeep.check().problems.empty());
}

TEST_CASE("a size limit takes the oldest first, and no more than it needs") {
  Shelf shelf;
  shelf.record(0, 12'000);
  const store::Pace pace{5000, [] { return true; }};
  shelf.upkeep.prune({}, pace);
  const std::int64_t limit = store::Connection(shelf.database).engine().size().used - 60'000;
  const Pruned pruned = shelf.upkeep.prune({.bytes = limit}, pace);
  CHECK((pruned.thinned > 0 && pruned.thinned < 9000 && !pruned.over_limit));
  CHECK(pruned.bytes < pruned.bytes_before);
  store::Connection db(shelf.database);
  CHECK(db.value<int>("SELECT count(*) FROM occurrences WHERE time < $1", kStart + 5h) == 0);
  CHECK(db.value<int>("SELECT count(*) FROM occurrences WHERE time >= $1", kStart + 80h) == 2400);
}

TEST_CASE("a frame search finds every part of a name, and none of one that is gone") {
  const Sandbox box;
  const Path database = new_database(box);
  Store store(database, Access::write);
  const std::string name = "Mesh::Grid<%_>::re\\fine(aaaaaaa)";
  Sample sample{.symbolized = {.frames = {{{.function = name}}}}};
  Occurrence event;
  event.key = Key::of("1");
  event.time = now();
  const Signature signature{.group = "aa"};
  store.record(std::vector<SignedStack>{{event.key, &sample, signature}}, {.occurrences = {event}});
  const auto found = [&](const std::string& part) {
    return store.list({.filter = {.frames = {part}}}).group_count;
  };
  for (size_t at = 0; at < name.size(); ++at) {
    for (const size_t size : {1, 5, 6, 7, 40}) CHECK(found(name.substr(at, size)) == 1);
  }
  CHECK(found("mESH::gRID") == 1);
  CHECK(found("Mesh::Grid::") + found("%x") == 0);

  sample.symbolized.frames[0].function = "coarsen";
  store.improve(std::vector<StoredStack>{{sample, 1}}, {&signature, 1});
  CHECK((found("coarsen") == 1 && found("Mesh::Grid") == 0));
  store.forget({.groups = {"aa"}});
  CHECK(store::Connection(database).value<int>("SELECT count(*) FROM names") == 0);
}

}  // namespace
}  // namespace crashfold::test
