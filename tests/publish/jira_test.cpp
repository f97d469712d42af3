#include "tests/publish/desk.h"

namespace crashfold::test {
namespace {

struct Jira : MockDesk {
  Jira() : MockDesk("jira") { define("export CRASHFOLD_TRACKER=jira:$url/browse/MESH"); }
};

TEST_CASE("Jira: a bug gets the report, short updates and one bundle, from any machine") {
  const Jira jira;
  SUBCASE("Data Center") {}
  SUBCASE("Cloud") {
    jira.edit(".cloud = true");
    jira.define("CRASHFOLD_TRACKER_TOKEN=me@example.org:$CRASHFOLD_TRACKER_TOKEN");
  }
  CHECK(jira.does("crashfold publish $a --json --tracker-field components=Core | jq -r .link") ==
        jira.server.url + "/browse/MESH-1");
  CHECK(jira.state(".issues[0].fields.components[0].name") == "Core");
  CHECK_CONTAINS(jira.state(".issues[0].fields.description"), "{noformat}");
  CHECK(jira.publishes("$a") == "unchanged");
  jira.does("elsewhere crash; elsewhere crash");
  CHECK(jira.publishes("$a", "elsewhere") == "updated");
  CHECK(jira.state("[.issues, .issues[0].fields.attachment | length] | @csv") == "1,1");
  CHECK(
      jira.state(".issues[0].fields.comment.comments[0].body").starts_with("It now has 2 crashes"));
}

TEST_CASE("Jira: a refusal is explained, a race leaves one bug, and that can be reopened") {
  const Jira jira;
  CHECK_CONTAINS(jira.attempt("crashfold publish $a --tracker-field issuetype=Oops").err,
                 "Specify a valid type");
  jira.edit(R"(.faults = [{on: "POST", twice: true}])");
  jira.does("crashfold publish $a");
  CHECK(jira.state(".issues[1].fields.resolution.name") == "Done");
  jira.edit(
      R"(.issues[0].fields += {resolution: {name: "Fixed"}, resolutiondate: "2999-01-01T00:00:00.000+0100"})");
  CHECK(jira.publishes("$a --reopen") == "unchanged");
  jira.edit(R"(.issues[0].fields.resolutiondate = "2020-01-01T00:00:00.000+0100")");
  CHECK(jira.publishes("$a --reopen") == "reopened");
  CHECK(jira.state(".issues[0].fields.resolution") == "null");
}

}  // namespace
}  // namespace crashfold::test
