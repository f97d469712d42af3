#include "tests/publish/desk.h"

namespace crashfold::test {
namespace {

/// On PATH, or where scripts/test installs it. Empty if it is in neither.
const std::string& gitea() {
  static const std::string path =
      Sandbox().run("PATH=$PATH:$BUILD/gitea/bin; echo -n $(command -v gitea)").out;
  return path;
}

/// `api METHOD PATH [JSON]` calls Gitea about the repository acme/mesh.
struct Gitea : Desk {
  Gitea()
      : server(*this, fmt::format("GITEA='{}' $SOURCE/tests/gitea/serve '[api]' "
                                  "'MAX_RESPONSE_ITEMS = 2'",
                                  gitea())) {
    define(fmt::format("url={}", server.url));
    define(R"sh(
      export CRASHFOLD_TRACKER=gitea:$url/acme/mesh CRASHFOLD_TRACKER_TOKEN_FILE=$HOME/token
      call() {
        curl -sSf -X "$1" -H @header "$url/$2" ${3:+-H 'Content-Type: application/json' -d "$3"}
      }
      api() { call "$1" "api/v1/repos/acme/mesh/$2" "$3"; })sh");
    does(R"sh(
      echo "Authorization: token $(cat token)" >header
      until call GET api/v1/version &>/dev/null; do sleep 0.1; done
      call POST api/v1/user/repos '{"name": "mesh", "private": true}')sh");
  }

  Server server;
};

TEST_CASE("a crash is filed in a real Gitea once, however often it is published") {
  SKIP_UNLESS(!gitea().empty(), "gitea");
  const Gitea tracker;
  const auto issue = [&](std::string_view filter) {
    return tracker.does(fmt::format("api GET issues/1 | jq -r '{}'", filter));
  };
  tracker.does(R"(for name in one two crash; do
                    api POST labels "{\"name\": \"$name\", \"color\": \"#aa0000\"}"; done)");
  CHECK_CONTAINS(tracker.attempt("crashfold publish $a --tracker-label typo").err, "no label");
  CHECK(tracker.publishes("$a --tracker-label two") == "filed");
  CHECK_CONTAINS(issue(".title"), "split_cell");
  CHECK_CONTAINS(issue(".body"), "victim.c:3");
  CHECK(issue(".labels[].name") == "two");
  CHECK(tracker.does("crashfold show $a --json | jq -r .link") == issue(".html_url"));

  INFO("more crashes change the count, and nothing that a person wrote");
  tracker.does(R"sh(
    api PATCH issues/1 "$(api GET issues/1 | jq '{body: ("Seen on Friday.\n\n" + .body)}')"
    crash; crash)sh");
  CHECK(tracker.publishes("$a") == "updated");
  CHECK(tracker.publishes("$a") == "unchanged");
  CHECK(tracker.does("api GET 'issues?state=all' | jq length") == "1");
  CHECK(issue(".body").starts_with("Seen on Friday."));
  CHECK_CONTAINS(issue(".body"), "**Crashes:** 3\n");
  CHECK(issue(".assets[].name[23:]") == "3.bundle.gz");

  INFO("the bundle is scrubbed as the report is");
  CHECK(tracker.publishes("$a --no-scrub") == "updated");
  CHECK(issue(".assets[].name[23:]") == "3-unscrubbed.bundle.gz");
  CHECK(tracker.publishes("$a --no-bundle") == "updated");
  CHECK(issue(".assets | length") == "0");
  CHECK(tracker.publishes("$a") == "updated");

  INFO("another machine takes the bundle, and finds the bug behind newer ones");
  tracker.does(R"(
    call GET attachments/$(api GET issues/1 | jq -r .assets[0].uuid) | elsewhere crashfold ingest
    for title in one two three; do api POST issues "{\"title\": \"$title\"}"; done
    elsewhere crash)");
  CHECK(tracker.publishes("$a", "elsewhere") == "updated");
  CHECK_CONTAINS(issue(".body"), "**Crashes:** 4\n");

  INFO("a regression reopens it");
  tracker.does(R"(api PATCH issues/1 '{"state": "closed"}'; crashfold resolve $a; sleep 1; crash)");
  CHECK(tracker.publishes("$a") == "reopened");
  CHECK(issue("[.state, .comments] | @tsv") == "open\t1");

  INFO("a report in a person's bug is a comment, which only Gitea's search can find");
  tracker.does(R"sh(
    crashfold link $b $url/acme/mesh/issues/2; crashfold publish $b
    elsewhere crash other; elsewhere crash other
    until [[ $(api GET "issues?q=$b" | jq length) == 1 ]]; do sleep 0.1; done)sh");
  CHECK(tracker.publishes("$b", "elsewhere") == "updated");
  CHECK_CONTAINS(tracker.does("api GET issues/2/comments | jq -r '.[].body'"), "**Crashes:** 2\n");
  CHECK(tracker.does("api GET issues/2/comments | jq length") == "1");
}

}  // namespace
}  // namespace crashfold::test
