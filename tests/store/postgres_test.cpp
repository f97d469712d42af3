// What only a server can do to us. The other tests here run on both engines.

#include "tests/support/postgres.h"

#include <future>

#include "proto/json.h"
#include "store/engine/url.h"
#include "store/errors.h"
#include "store/triage/outbox.h"
#include "store/upkeep/upkeep.h"
#include "tests/store/stored.h"

namespace crashfold::test {
namespace {

using store::Access;
using store::Unavailable;

/// ctest runs the program twice, and these need only one of the runs.
#define POSTGRES_TEST(name) TEST_CASE((name) * doctest::skip(!tests_postgres()))

std::string waiting_for(PostgresServer& server, const std::string& url, std::string_view event) {
  const std::string find = fmt::format(
      "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = '{}'",
      event);
  std::string pid;
  while (pid.empty()) pid = server.sql(url, find);
  return pid;
}

POSTGRES_TEST("a store outlives its server, whether that is stopped, killed or silent") {
  PostgresServer server;
  Store store(server.create_database() + "&connect_timeout=2", Access::write);
  record(store, {stack("aa")}, {event(1)});
  server.stop();
  server.start();
  CHECK_FALSE(record(store, {stack("aa")}, {event(2)})[0].repeat);

  {
    store::Transaction cut_short = store.begin_writing();
    record(store, {stack("aa")}, {event(3)});
    server.kill();
    CHECK_THROWS_AS(store.list({}), Unavailable);
    server.start();
    CHECK_THROWS_AS(record(store, {stack("aa")}, {event(4)}), Unavailable);
    CHECK_THROWS_AS(cut_short.commit(), Unavailable);
  }
  CHECK(store.list({}).crash_count == 2);

  server.freeze();
  CHECK_CONTAINS(failure_of([&] { store.list({}); }), "the server has stopped answering");
  server.thaw();
  CHECK(store.list({}).crash_count == 2);
}

POSTGRES_TEST("a commit whose answer is lost fails, and its crash counts once when sent again") {
  PostgresServer& server = shared_server();
  const std::string url = server.create_database();
  Store store(url, Access::write);
  // The commit is then made, but waits for a standby that doesn't exist.
  server.sql(url, "ALTER SYSTEM SET synchronous_standby_names = absent; SELECT pg_reload_conf()");
  std::uint64_t sent = 0;
  auto failure = std::async(std::launch::async, [&] {
    return failure_of([&] {
      while (true) record(store, {stack("aa")}, {event(++sent)});
    });
  });
  server.sql(url,
             fmt::format("SELECT pg_terminate_backend({})", waiting_for(server, url, "SyncRep")));
  CHECK_CONTAINS(failure.get(), "won't count twice");
  server.sql(url, "ALTER SYSTEM RESET synchronous_standby_names; SELECT pg_reload_conf()");
  CHECK(record(store, {stack("aa")}, {event(sent)})[0].repeat);
  CHECK(store.list({}).crash_count == sent);
}

POSTGRES_TEST("a database that is another's, newer or not Unicode is left alone") {
  PostgresServer& server = shared_server();
  const std::string tables = "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'";
  const std::string foreign = server.create_database();
  CHECK(Store(foreign, Access::read).list({}).groups.empty());
  server.sql(foreign, "CREATE TABLE thesis (text TEXT)");
  CHECK_CONTAINS(refusal(foreign), "not a crashfold database");
  CHECK(server.sql(foreign, tables) == "1\n");

  const std::string newer = server.create_database();
  Store old_hub(newer, Access::write);
  server.sql(newer, "UPDATE crashfold_schema SET version = 999");
  CHECK_CONTAINS(refusal(newer), "newer crashfold");
  CHECK_CONTAINS(failure_of([&] { record(old_hub, {stack("aa")}, {event(1)}); }),
                 "newer crashfold");
  CHECK(server.sql(newer, "SELECT count(*) FROM stacks") == "0\n");

  server.sql(newer, "CREATE DATABASE latin TEMPLATE template0 ENCODING LATIN1");
  CHECK_CONTAINS(refusal(server.url("latin")), "--encoding UTF8");
}

POSTGRES_TEST("a role that may only read can query, and no message has its password") {
  PostgresServer& server = shared_server();
  server.sql(server.url("postgres"), "CREATE DATABASE guarded");
  Store owner(server.url("guarded"), Access::write);
  record(owner, {stack("aa")}, {event(1)});
  server.sql(server.url("guarded"),
             "CREATE ROLE guest LOGIN PASSWORD 'hunter2' IN ROLE pg_read_all_data");
  Store guest(server.url("guarded", "guest:hunter2"), Access::read);
  CHECK(guest.group("aa", 1).detail.count == 1);

  const std::pair<std::string, const char*> failures[] = {
      {failure_of([&] { record(guest, {stack("aa")}, {event(2)}); }), "permission denied"},
      {refusal(server.url("guarded", "guest:hunter3")), "password authentication failed"},
      {refusal(server.url("absent", "guest") + "&%70assword=hunter2"), "does not exist"},
      {refusal(server.url("guarded", "guest:hunter%zz")), "libpq accepts"},
      {refusal(server.url("guarded", "guest:1/hunter")), "libpq accepts"},
      {refusal(server.url("guarded", "guest:a@hunter")), "libpq accepts"},
      {refusal(server.url("guarded", "guest") + "&password=a&hunter=b"), "libpq accepts"},
  };
  for (const auto& [message, cause] : failures) {
    CHECK_CONTAINS(message, cause);
    CHECK_MESSAGE(!contains(message, "hunter"), message);
  }
}

TEST_CASE("a URL is shown with what names its database, and nothing else") {
  using store::without_password;
  CHECK(without_password("postgres://me:pw@a:1,[::1]:2/db?sslpassword=pw&port=3&password=pw") ==
        "postgres://me@a:1,[::1]:2/db?port=3");
  CHECK(without_password("postgresql:///db") == "postgresql:///db");
  CHECK(without_password("postgresql://me:pw/db") == "postgresql://…");
  CHECK(without_password("dir/me:x@y.db") == "dir/me:x@y.db");
}

POSTGRES_TEST("a copy is whole or nothing, and goes on where its source ended") {
  const Sandbox box;
  PostgresServer& server = shared_server();
  Store source(box.path("db"), Access::write);
  const store::Outbox subscribed(box.path("db"), "hook");
  std::vector<Occurrence> events;
  for (std::uint32_t id = 1; id <= 6000; ++id) {
    events.push_back(event(id, id % 2));
    events.back().host = std::string("a\0\xff", 3) + std::to_string(id % 3);
    if (id % 2 == 0) events.back().rank = id;
  }
  record(source, {stack("aa"), stack("bb")}, events);
  source.triage({.action = Action::merge, .groups = {"aa", "bb"}});

  const std::string url = server.create_database();
  Store target(url, Access::write);
  server.sql(url, "ALTER TABLE occurrences ADD CONSTRAINT trap CHECK (rank <> 6000)");
  store::Upkeep upkeep(box.path("db"));
  CHECK_THROWS_AS(upkeep.copy_to(url), Unavailable);
  server.sql(url, "ALTER TABLE occurrences DROP CONSTRAINT trap");
  CHECK(upkeep.copy_to(url).crashes == 6000);
  CHECK_CONTAINS(failure_of([&] { upkeep.copy_to(url); }), "it is in use");

  CHECK(to_json(target.bundle({.groups = {"aa"}})) == to_json(source.bundle({.groups = {"aa"}})));
  CHECK(target.group("bb", 1).detail.hosts.at(0).name == events[2].host);
  CHECK(store::Outbox(url, "hook").claim(std::chrono::seconds(1), 0).has_value());
  Occurrence later = event(7000, 1);
  later.host = later.job = "another";
  for (Store* store : {&source, &target}) {
    const auto filings = record(*store, {stack("aa"), stack("cc")}, {events[1], later});
    CHECK((filings[0].repeat && filings[1].is_new));
  }
  CHECK(target.history("cc").at(0).id == source.history("cc").at(0).id);
}

}  // namespace
}  // namespace crashfold::test
