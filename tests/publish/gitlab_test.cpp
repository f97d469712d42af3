#include "tests/publish/desk.h"

namespace crashfold::test {
namespace {

struct GitLab : MockDesk {
  GitLab() : MockDesk("gitlab") {
    define("export CRASHFOLD_TRACKER=gitlab:$url/acme/hpc/mesh/-/issues");
  }
};

TEST_CASE("GitLab: a bug is filed once, kept up to date, and found by another machine") {
  const GitLab lab;
  CHECK(lab.does("crashfold publish $a --json --tracker-label crash | jq -r .link") ==
        lab.server.url + "/acme/hpc/mesh/-/issues/1");
  CHECK(lab.state(".issues[0].labels") == "crash");
  CHECK_CONTAINS(lab.state(".issues[0].description"), "victim.c:3");
  CHECK(lab.publishes("$a") == "unchanged");
  lab.does("elsewhere crash; elsewhere crash");
  CHECK(lab.publishes("$a", "elsewhere") == "updated");
  CHECK(lab.state(".issues | length") == "1");
  CHECK_CONTAINS(lab.state(".issues[0].description"), " count=2 ");
}

TEST_CASE("GitLab: a race leaves one open bug, and a closed one is reopened on request") {
  const GitLab lab;
  lab.edit(R"(.faults = [{on: "POST", twice: true}])");
  lab.does("crashfold publish $a");
  CHECK(lab.state("[.issues[].state] | join(\" \")") == "opened closed");
  lab.edit(R"(.issues[0] += {state: "closed", closed_at: "2999-01-01T00:00:00.000Z"})");
  CHECK(lab.publishes("$a --reopen") == "unchanged");
  lab.edit(R"(.issues[0].closed_at = "2020-01-01T00:00:00.000Z")");
  CHECK(lab.publishes("$a --reopen") == "reopened");
  CHECK(lab.state(".issues[0].state") == "opened");
}

}  // namespace
}  // namespace crashfold::test
