#include "store/store.h"

#include <algorithm>
#include <atomic>
#include <random>
#include <thread>

#include "store/triage/outbox.h"
#include "tests/store/stored.h"
#include "tests/support/postgres.h"

namespace crashfold::test {
namespace {

using store::Access;

TEST_CASE("only a group's first crash is new, and a key counts once") {
  const Sandbox box;
  Store store(new_database(box), Access::write);
  const auto filings = record(store, {stack("aa")}, {event(1), event(2), event(1)});
  CHECK((filings[0].is_new && !filings[0].repeat));
  CHECK((!filings[1].is_new && !filings[1].repeat));
  CHECK((!filings[2].is_new && filings[2].repeat));
  CHECK(store.list({}).crash_count == 2);
}

TEST_CASE("a repeat changes no byte, even with another stack, host and release") {
  const Sandbox box;
  {
    Store store(box.path("db"), Access::write);
    record(store, {stack("aa")}, {event(1)});
  }
  const std::string before = box.read("db");
  {
    Store store(box.path("db"), Access::write);
    Occurrence again = event(1);
    again.host = "node7";
    again.release = "2.0";
    CHECK(record(store, {stack("bb")}, {again})[0].group == "aa");
  }
  CHECK((box.read("db") == before));
}

TEST_CASE("every total equals the distinct events, however they are batched") {
  const Sandbox box;
  const Path database = new_database(box);
  Store store(database, Access::write);
  const std::vector stacks{stack("aa", "1"), stack("aa", "2"), stack("bb"), stack("aa", "1")};
  std::mt19937 random(7);
  std::map<std::string, Totals> expected;
  std::map<std::uint64_t, bool> seen;
  for (int batch = 0; batch < 20; ++batch) {
    std::vector<Occurrence> events;
    for (auto left = random() % 40; left > 0; --left) {
      const std::uint64_t id = random() % 300;
      Occurrence& added =
          events.emplace_back(event(id, id % 4, static_cast<int>(id * 7919 % 50'000)));
      added.host = fmt::format("node{}", id % 5);
      added.release = fmt::format("1.{}", id % 3);
      if (std::exchange(seen[id], true)) continue;
      expected[stacks[added.stack].signature.group].add({1, *added.time, *added.time});
    }
    record(store, stacks, events);
  }
  for (const auto& [id, totals] : expected) {
    const GroupDetail group = store.group(id, 10).detail;
    const auto check = [&, want = totals](const auto& parts) {
      Totals sum;
      for (const Totals& part : parts) sum.add(part);
      CHECK(sum.count == want.count);
      CHECK((sum.first_seen == want.first_seen && sum.last_seen == want.last_seen));
    };
    check(std::vector<Totals>{group});
    check(group.hosts);
    check(group.releases);
    check(group.variants);
  }
  store::Connection db(database);
  CHECK(*db.value<size_t>("SELECT sum(count) FROM stack_hours") == seen.size());
}

TEST_CASE("a group is shown by its commonest variant that has a line") {
  const Sandbox box;
  Store store(new_database(box), Access::write);
  record(store, {stack("aa", "none"), stack("aa", "rare", 5), stack("aa", "common", 9)},
         {event(1, 0), event(2, 0), event(3, 0), event(4, 1), event(5, 2), event(6, 2)});
  CHECK(store.list({}).groups.at(0).culprit.line == 9);
}

TEST_CASE("a prefix opens a group only if no other has it") {
  const Sandbox box;
  Store store(new_database(box), Access::write);
  record(store, {stack("ab01"), stack("abf2")}, {event(1, 0), event(2, 1)});
  CHECK(store.group("ABF", 1).detail.id == "abf2");
  for (const char* prefix : {"ab", "ac", "", "a%"}) CHECK_THROWS_AS(store.group(prefix, 1), Error);
}

TEST_CASE("a batch that fails stores nothing") {
  const Sandbox box;
  Store store(new_database(box), Access::write);
  CHECK_THROWS(record(store, {stack("aa")}, {event(1), event(2, 9)}));
  CHECK(record(store, {stack("aa")}, {event(1)})[0].is_new);
}

TEST_CASE("a newer or foreign file is refused untouched") {
  const Sandbox box;
  box.write("data/text", "my thesis\n");
  box.write("data/foreign", "");
  store::Connection(box.path("data/foreign")).script("PRAGMA journal_mode=WAL; CREATE TABLE t (x)");
  store::open_database(box.path("data/newer"), Access::write).script("PRAGMA user_version = 999");
  const char* state = "stat -c '%n %y' data data/*; cksum data/*";
  const std::string before = box.output(state);
  CHECK_CONTAINS(refusal(box.path("data/text")), "not a crashfold database");
  CHECK_CONTAINS(refusal(box.path("data/foreign")), "not a crashfold database");
  CHECK_CONTAINS(refusal(box.path("data/newer")), "newer crashfold");
  CHECK_CONTAINS(refusal(box.path("data")), "not a regular file");
  CHECK(box.output(state) == before);
}

TEST_CASE("a newer version that is still in the WAL is refused too") {
  const Sandbox box;
  store::Connection newer = store::open_database(box.path("db"), Access::write);
  newer.script("PRAGMA user_version = 999");
  CHECK_CONTAINS(refusal(box.path("db")), "newer crashfold");
}

TEST_CASE("a reader creates nothing, and a writer creates a private file") {
  const Sandbox box;
  CHECK(Store(box.path("new/db"), Access::read).list({}).groups.empty());
  CHECK_FALSE(exists(box.path("new")));
  const Store store(box.path("new/db"), Access::write);
  CHECK(box.output("stat -c %a new new/db") == "700\n600\n");
}

TEST_CASE("many writers may create one database at once") {
  const Sandbox box;
  const Path database = new_database(box);
  std::atomic<int> opened_groups = 0;
  {
    std::vector<std::jthread> writers;
    writers.reserve(8);
    for (int id = 1; id <= 8; ++id) {
      writers.emplace_back([&, id] {
        Store store(database, Access::write);
        for (const Filing& filing : record(store, {stack("aa")}, {event(0), event(id)})) {
          opened_groups += filing.is_new ? 1 : 0;
        }
      });
    }
  }
  CHECK(opened_groups == 1);
  CHECK(Store(database, Access::read).list({}).crash_count == 9);
}

TEST_CASE("writers that record, triage, regroup and notify at once do each thing once") {
  constexpr int kGroups = 12;
  const Sandbox box;
  const Path database = new_database(box);
  std::atomic<int> announced = 0;
  const auto work = [&](int writer) {
    store::Outbox outbox(database, "hook");
    Store store(database, Access::write);
    for (int step = 0; step < kGroups; ++step) {
      const int number = writer % 2 == 0 ? step : kGroups - 1 - step;
      const std::string group = fmt::format("{:02x}", number);
      record(store, {stack(group)}, {event(number), event(100 + writer * kGroups + number)});
      store.triage({.groups = {group}, .text = "seen"});
      store.regroup([](const Crash&) { return std::nullopt; }, "", "");
      while (const auto notice = outbox.claim(std::chrono::hours(1), 0)) {
        announced += static_cast<int>(notice->new_count);
        outbox.delivered(*notice);
      }
    }
  };
  {
    std::array<std::jthread, 4> writers;
    for (int id = 0; std::jthread& writer : writers) writer = std::jthread(work, id++);
  }
  Store store(database, Access::read);
  CHECK(store.list({}).crash_count == 5 * kGroups);
  CHECK(store.history("07").size() == 5);
  CHECK(announced == kGroups);
}

TEST_CASE("any bytes of any length come back as they went in, and in the order of bytes") {
  const Sandbox box;
  Store store(new_database(box), Access::write);
  std::mt19937 random(5);
  std::string noise(20'000, 0);
  for (char& byte : noise) byte = static_cast<char>(random());
  const std::vector<std::string> names{
      "B", "_", "a", "é", "\U0010FF00", std::string("x\0y", 3), "\xed\xa0\x80", "\xc3", noise};
  Sample sample;
  sample.symbolized.frames.resize(1);
  sample.symbolized.frames[0].module = "libÉ.so";
  sample.symbolized.frames[0].build_id = noise;
  SignedStack odd = stack("aa");
  odd.sample = &sample;
  std::vector<Occurrence> events;
  for (const std::string& name : names) {
    Occurrence& added = events.emplace_back(event(events.size() + 1));
    added.host = added.project = added.release = added.job = name;
  }
  record(store, {odd}, events);
  for (const std::string& name : names) {
    CHECK(store.list({.filter = {.releases = {name}, .hosts = {name}}}).crash_count == 1);
  }
  std::vector<std::string> hosts;
  for (const Share& host : store.group("aa", 1).detail.hosts) hosts.push_back(host.name);
  CHECK(std::ranges::is_permutation(hosts, names));
  CHECK(std::ranges::find(hosts, "B") < std::ranges::find(hosts, "a"));
  CHECK(store.list({.filter = {.frames = {"LIBÉ"}}}).group_count == 1);
  CHECK(store.list({.filter = {.frames = {"libé"}}}).group_count == 0);
}

}  // namespace
}  // namespace crashfold::test
