#include "tests/publish/desk.h"

namespace crashfold::test {
namespace {

struct Bugzilla : MockDesk {
  Bugzilla() : MockDesk("bugzilla") {
    define(R"(export CRASHFOLD_TRACKER=bugzilla:$url/bugs/
              export CRASHFOLD_TRACKER_FIELD='product=Mesh & Co,component=Crashes')");
  }

  void resolve(std::string_view resolution) const {
    edit(fmt::format(R"(.bugs[0] += {{status: "RESOLVED", resolution: "{}", history: [
      {{when: "2020-01-01T00:00:00Z", changes: [{{field_name: "resolution"}}]}},
      {{when: "2999-01-01T00:00:00Z", changes: [{{field_name: "cc"}}]}}]}})",
                     resolution));
  }
  [[nodiscard]] std::string bundles() const {
    return state(
        R"([.bugs[0].attachments[] | select(.is_obsolete == 0) | .file_name[23:]] | join(" "))");
  }
};

TEST_CASE("Bugzilla: one bug gets the report, short updates and one current bundle") {
  const Bugzilla tracker;
  CHECK(tracker.does("crashfold publish $a --json --tracker-label crash | jq -r .link") ==
        tracker.server.url + "/bugs/show_bug.cgi?id=1");
  CHECK(tracker.state(".bugs[0].whiteboard") == tracker.does("echo [crashfold:$a]"));
  CHECK(tracker.state(".bugs[0].keywords[]") == "crash");
  CHECK_CONTAINS(tracker.state(".bugs[0].comments[0].text"), "victim.c:3");
  CHECK(tracker.publishes("$a") == "unchanged");

  tracker.does("crash; crashfold publish $a; crash; crashfold publish $a");
  CHECK(tracker.state(".bugs[0].comments | length") == "3");
  CHECK(tracker.state(".bugs[0].comments[2].text").starts_with("It now has 3 crashes"));
  CHECK(tracker.bundles() == "2.bundle.gz");
  tracker.does("state .bugs[0].attachments[1].data | base64 -d | elsewhere crashfold ingest");
  CHECK(tracker.does("elsewhere crashfold show $a --json | jq .count") == "2");
  CHECK(tracker.publishes("$a", "elsewhere") == "unchanged");
  CHECK(tracker.state(".bugs | length") == "1");
}

TEST_CASE("Bugzilla: the key stays out of URLs where a header will do, and out of all output") {
  const Bugzilla tracker;
  const Outcome planned =
      tracker.attempt("crashfold publish -n $a; crashfold publish -n --json $a");
  CHECK_CONTAINS(planned.out, "/rest/bug/NEW/attachment");
  CHECK(!contains(planned.out + planned.err, "s3cr3t"));
  CHECK(tracker.state(".bugs | length") == "0");
  const Outcome refused = tracker.attempt("CRASHFOLD_TRACKER_TOKEN=s3cr3t crashfold publish $a");
  CHECK_CONTAINS(refused.err, "is invalid");
  CHECK(!contains(refused.err, "s3cr3t"));

  tracker.edit(".log = [] | .reads_header = true");
  CHECK(tracker.publishes("$a") == "filed");
  CHECK(!contains(tracker.state(".log[]"), "s3cr3t"));
}

TEST_CASE("Bugzilla: Red Hat's takes a bearer token, and may hide its users") {
  const Bugzilla tracker;
  tracker.edit(".only_bearer = true | .hides_users = true");
  CHECK(tracker.publishes("$a") == "filed");
  CHECK(!contains(tracker.state(".log[]"), "s3cr3t"));
}

TEST_CASE("Bugzilla: a duplicate of a restricted bug stays the group's bug") {
  const Bugzilla tracker;
  tracker.does("crashfold publish $a $b");
  tracker.resolve("DUPLICATE");
  tracker.edit(".bugs[0].dupe_of = 2 | .bugs[1].restricted = true");
  CHECK(tracker.publishes("$a") == "unchanged");
}

TEST_CASE("Bugzilla: a merged group finds the bug that has only one of its ids") {
  const Bugzilla tracker;
  tracker.does(
      "crashfold publish $b; elsewhere crash; elsewhere crash other; elsewhere crashfold merge $a "
      "$b");
  CHECK(tracker.publishes("$a", "elsewhere") == "updated");
  CHECK(tracker.state(".bugs | length") == "1");
}

TEST_CASE("Bugzilla: lost answers and a race repeat nothing") {
  const Bugzilla tracker;
  tracker.edit(R"(.faults = [{on: "POST /bugs/rest/bug", lost: true},
                             {on: "POST /bugs/rest/bug/1/attachment", lost: true}])");
  CHECK(tracker.publishes("$a") == "filed");
  CHECK(tracker.state("[.bugs, .bugs[0].comments, .bugs[0].attachments | length] | @csv") ==
        "1,1,1");
  tracker.edit(R"(.faults = [{on: "POST /bugs/rest/bug", twice: true}])");
  CHECK(tracker.does("crashfold publish $b --json | jq -r .link").ends_with("id=2"));
  CHECK(tracker.state(".bugs[2].dupe_of") == "2");
}

TEST_CASE("Bugzilla: a duplicate leads to its original, and a fixed bug can be reopened") {
  const Bugzilla tracker;
  tracker.does("crashfold publish $a $b");
  tracker.resolve("FIXED");
  CHECK(tracker.publishes("$a") == "updated");
  CHECK_CONTAINS(tracker.state(".bugs[0].comments[1].text"), "crashed again since it was closed");
  CHECK(tracker.publishes("$a") == "unchanged");
  CHECK(tracker.publishes("$a --reopen") == "reopened");
  CHECK(tracker.state(".bugs[0].status") == "CONFIRMED");

  tracker.resolve("DUPLICATE");
  tracker.edit(R"(.bugs[0].dupe_of = 2 | .bugs[1].whiteboard += "[triaged]")");
  tracker.edit(R"(.bugs[0].groups = ["security"])");
  CHECK(tracker.publishes("$a") == "unchanged");
  tracker.edit(R"(.bugs[1].groups = ["security"])");
  CHECK(tracker.does("crashfold publish $a --json | jq -r .link").ends_with("id=2"));
  CHECK(tracker.state(".bugs[1].whiteboard") ==
        tracker.does("echo [crashfold:$b][triaged][crashfold:$a]"));
  CHECK_CONTAINS(tracker.state(".bugs[1].summary"), "flush_log");
  CHECK(tracker.publishes("$a $b") == "unchanged\nunchanged");
}

TEST_CASE("Bugzilla: refusals are explained, and a refused bundle doesn't lose the bug") {
  const Bugzilla tracker;
  CHECK_CONTAINS(tracker.attempt("CRASHFOLD_TRACKER_FIELD= crashfold publish $a").err,
                 "--tracker-field product=NAME");
  CHECK_CONTAINS(
      tracker.attempt("CRASHFOLD_TRACKER_FIELD=product=Mesh,component=X crashfold publish $a").err,
      "no component named 'X'");
  CHECK_CONTAINS(tracker.attempt("crashfold publish $a --tracker bugzilla:$url").err,
                 "doesn't answer in JSON");
  tracker.edit(R"(.faults = [{on: "POST /bugs/rest/bug/1/attachment", status: 200,
                              body: {error: true, code: 600, message: "Too large"}}])");
  const Outcome outcome = tracker.attempt("crashfold publish $a");
  CHECK(outcome.status == 0);
  CHECK_CONTAINS(outcome.err, "the bundle wasn't attached");
  CHECK(tracker.publishes("$a --no-bundle") == "unchanged");
  CHECK(tracker.publishes("$a") == "updated");
  CHECK(tracker.bundles() == "1.bundle.gz");
}

}  // namespace
}  // namespace crashfold::test
