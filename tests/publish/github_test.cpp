#include "tests/publish/desk.h"

namespace crashfold::test {
namespace {

struct GitHub : MockDesk {
  GitHub() : MockDesk("github") { define("export CRASHFOLD_TRACKER=github:$url/acme/mesh"); }

  /// Adds issues that people have written.
  void add_issues(int count, std::string_view fields = "{}") const {
    edit(fmt::format(R"(.issues += [range({}) as $i | {{number: ((.issues | length) + $i + 1),
      repo: "acme/mesh", state: "open", title: "Help", body: null, comments: [],
      created_at: (now | todate)}} + {}])",
                     count, fields));
  }
  [[nodiscard]] std::string writes() const {
    return state(R"([.log[] | select(startswith("GET") | not)] | length)");
  }
};

TEST_CASE("GitHub: a bug is filed with its labels, linked, and left alone while nothing changes") {
  const GitHub hub;
  const std::string link = hub.server.url + "/acme/mesh/issues/1";
  CHECK_CONTAINS(hub.does("crashfold publish $a ${a:0:6} --tracker-label crash"),
                 "  filed      " + link + "  1 crash");
  CHECK_CONTAINS(hub.state(".issues[0].title"), "split_cell");
  CHECK(hub.state(".issues[0].labels[]") == "crash");
  CHECK(hub.does("crashfold show $a --json | jq -r .link") == link);
  CHECK(hub.publishes("$a") == "unchanged");
  CHECK(hub.writes() == "1");
}

TEST_CASE("GitHub: a second machine finds the bug, before the index has it and long after") {
  const GitHub hub;
  hub.does("crashfold publish $a; elsewhere crash; elsewhere crash");
  hub.add_issues(4);
  hub.add_issues(1, "{pull_request: {}, body: .issues[0].body}");
  SUBCASE("among the newest issues") {}
  SUBCASE("by search, which also finds an issue that quotes it") {
    hub.add_issues(3, R"({indexed: true, body: (.issues[0].body | gsub("<!--"; "> <!--"))})");
    hub.edit(R"(.issues[].created_at = "2020-01-01T00:00:00Z")");
    hub.edit(".issues[0] += {indexed: true, number: 50}");
  }
  CHECK(hub.publishes("$a", "elsewhere") == "updated");
  CHECK(hub.state(R"([.issues[] | select(.title != "Help")] | length)") == "1");
  CHECK_CONTAINS(hub.state(R"(.issues[] | select(.title != "Help") | .body)"), " count=2 ");
  CHECK(hub.writes() == "2");
}

TEST_CASE("GitHub: an old bug is found under a repository's old name") {
  const GitHub hub;
  hub.does("crashfold publish $a; elsewhere crash");
  hub.add_issues(4);
  hub.edit(R"(.issues[] += {created_at: "2020-01-01T00:00:00Z", indexed: true})");
  hub.publishes("$a --tracker github:$url/acme/old", "elsewhere");
  CHECK(hub.state(".issues | length") == "5");
}

TEST_CASE("GitHub: neither a lost answer nor a race leaves two bugs") {
  const GitHub hub;
  hub.edit(R"(.faults = [{on: "POST", lost: true}])");
  CHECK(hub.publishes("$a") == "filed");
  CHECK(hub.state(".issues | length") == "1");

  hub.edit(R"(.faults = [{on: "POST", twice: true}])");
  CHECK(hub.does("crashfold publish $b --json | jq -r .link").ends_with("/issues/2"));
  CHECK(hub.state(R"([.issues[].state] | join(" "))") == "open open closed");
  CHECK_CONTAINS(hub.state(".issues[2].body"), "Duplicate of #2");
}

TEST_CASE("GitHub: what people write in a bug stays") {
  const GitHub hub;
  hub.does("crashfold publish $a; crash");
  hub.edit(R"(.issues[0] |= (.title = "Mine" | .body = "Above\n" + .body + "\nBelow"
                                              | .body |= gsub("\n"; "\r\n")))");
  CHECK(hub.publishes("$a") == "updated");
  const std::string body = hub.state(".issues[0].body");
  CHECK(body.starts_with("Above\r\n"));
  CHECK(body.ends_with("\r\nBelow"));
  CHECK_CONTAINS(body, " count=2 ");
  CHECK(hub.state(".issues[0].title") == "Mine");

  hub.edit(R"(.issues[0].body |= sub("split_cell"; "my_fault"))");
  hub.edit(R"(.issues[0].comments = [range(3) | {id: ., body: "Me too"}])");
  hub.does("crash; crashfold publish $a; crash; crashfold publish $a");
  CHECK_CONTAINS(hub.state(".issues[0].body"), "my_fault");
  CHECK(hub.state(".issues[0].comments | length") == "4");
  CHECK_CONTAINS(hub.state(".issues[0].comments[3].body"), " count=4 ");
}

TEST_CASE("GitHub: a link is followed to a person's bug, through a transfer, and past a deletion") {
  const GitHub hub;
  hub.add_issues(1, R"({body: "It crashes"})");
  hub.does("crashfold link $a $url/acme/mesh/issues/1#top; crashfold publish $a");
  hub.edit(R"(.issues[0].repo = "acme/core")");
  CHECK(hub.does("crashfold publish $a --json | jq -r .link").ends_with("/acme/core/issues/1"));
  CHECK(hub.state(".issues[0].body") == "It crashes");
  CHECK_CONTAINS(hub.state(".issues[0].comments[0].body"), "split_cell");
  CHECK(hub.publishes("$a") == "unchanged");
  hub.edit(R"(.issues[0].repo = "deleted")");
  CHECK(hub.publishes("$a") == "filed");
}

TEST_CASE(
    "GitHub: a merged group keeps the bug of its part, and leaves it when the merge is undone") {
  const GitHub hub;
  hub.does("elsewhere crash other; elsewhere crashfold publish $b; crashfold merge $a $b");
  CHECK(hub.publishes("$a") == "updated");
  CHECK(hub.state(".issues | length") == "1");
  CHECK_CONTAINS(hub.state(".issues[0].body"), hub.does("echo groups=$a,$b count=2"));
  hub.does("crashfold merge --undo $b");
  CHECK(hub.publishes("$b") == "filed");
}

TEST_CASE("GitHub: a link to another project's bug sends that project nothing") {
  const GitHub hub;
  hub.add_issues(1, R"({repo: "acme/core"})");
  hub.does("crashfold link $a $url/acme/core/issues/1");
  const Outcome outcome = hub.attempt("crashfold publish $a");
  CHECK_CONTAINS(outcome.out, "/acme/mesh/issues/2");
  CHECK_CONTAINS(outcome.err, "replaces its link");
  CHECK(hub.writes() == "1");
}

TEST_CASE("GitHub: a report for another repository doesn't follow the link to the first") {
  const GitHub hub;
  hub.does("crashfold publish $a");
  const Outcome outcome =
      hub.attempt("crashfold publish $a --no-scrub --tracker github:$url/acme/core --dry-run");
  CHECK_CONTAINS(outcome.out, "/repos/acme/core/issues\n");
  CHECK_FALSE(contains(outcome.out, "acme/mesh"));
}

TEST_CASE("GitHub: a group that late symbols have moved keeps its bug, under a better title") {
  const GitHub hub;
  hub.define(R"(only() { elsewhere crashfold list --json | jq -r .group; })");
  hub.does(R"(
    cp victim whole; strip victim; elsewhere crash other; elsewhere crashfold publish $(only)
    elsewhere crashfold link $(only) ''; elsewhere crashfold symbols add whole)");
  CHECK(!contains(hub.state(".issues[0].title"), "flush_log"));
  CHECK(hub.publishes("$(only)", "elsewhere") == "updated");
  CHECK(hub.state(".issues | length") == "1");
  CHECK_CONTAINS(hub.state(".issues[0].title"), "flush_log");
}

TEST_CASE("GitHub: a closed bug is told of a new crash once, and reopened only by a regression") {
  const GitHub hub;
  const auto close = [&](int year, std::string_view reason) {
    hub.edit(fmt::format(
        R"(.issues[0] += {{state: "closed", closed_at: "{}-01-01T00:00:00Z", state_reason: "{}"}})",
        year, reason));
  };
  const auto standing = [&] {
    return hub.state(R"jq(.issues[0] | "\(.state) \(.comments | length)")jq");
  };
  hub.does("crashfold publish $a");
  close(2999, "completed");
  CHECK(hub.publishes("$a --reopen") == "unchanged");
  close(2020, "completed");
  CHECK_CONTAINS(hub.attempt("crashfold publish $a; crashfold publish $a").err, "--reopen");
  CHECK(standing() == "closed 1");
  CHECK(hub.publishes("$a --reopen") == "reopened");
  CHECK(standing() == "open 1");

  close(2021, "completed");
  hub.does("crashfold resolve $a --in 2.0; labels=(--release 1.9); crash; crashfold publish $a");
  CHECK(standing() == "closed 1");
  close(2021, "not_planned");
  hub.does("labels=(--release 2.0); crash; crashfold publish $a");
  CHECK(standing() == "closed 1");
  close(2021, "completed");
  CHECK(hub.publishes("$a") == "reopened");
  CHECK(standing() == "open 2");
}

TEST_CASE("GitHub: rate limits are waited out, up to a point") {
  const GitHub hub;
  hub.edit(R"(.faults = [
    {on: "GET", status: 403, headers: {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1"}},
    {on: "POST", status: 429, headers: {"Retry-After": "1"}}])");
  const Outcome patient = hub.attempt("crashfold publish $a");
  CHECK(patient.status == 0);
  CHECK_CONTAINS(patient.err, "waiting 1 s");
  CHECK(hub.state(".issues | length") == "1");

  hub.edit(R"(.log = [] | .faults = [
    {on: "GET", status: 403, body: {message: "You have exceeded a secondary rate limit"}}])");
  const Outcome hasty = hub.attempt("crashfold publish $b $a --tracker-wait 59");
  CHECK(hasty.status == 2);
  CHECK_CONTAINS(hasty.err, "for another 60 s");
  CHECK_CONTAINS(hasty.err, "1 more group wasn't tried");
  CHECK(hub.state(".log | length") == "1");
}

TEST_CASE("GitHub: nothing is filed while the search can't tell") {
  const GitHub hub;
  hub.edit(R"(.faults = [{on: "GET /api/v3/search", status: 502, body: "<html>"}] + [range(2) |
    {on: "GET /api/v3/search", status: 200, body: {incomplete_results: true, items: []}}])");
  const Outcome outcome = hub.attempt("crashfold publish $a");
  CHECK(outcome.status == 2);
  CHECK_CONTAINS(outcome.err, "HTTP 502");
  CHECK_CONTAINS(outcome.err, "the search timed out");
  CHECK(hub.writes() == "0");
}

TEST_CASE("a dry run shows the very request, without the token, and changes nothing") {
  const GitHub hub;
  const Outcome text = hub.attempt("crashfold publish $a --dry-run");
  CHECK_CONTAINS(text.out, "POST " + hub.server.url + "/api/v3/repos/acme/mesh/issues\n  title: ");
  CHECK_CONTAINS(text.out, "would be filed");
  const std::string json = hub.does("crashfold publish $a --dry-run --json | tee planned");
  CHECK(!contains(text.out + text.err + json, "s3cr3t"));
  CHECK(hub.writes() == "0");
  CHECK(hub.does("crashfold show $a --json | jq .link") == "null");
  hub.does("crashfold publish $a; crash");
  CHECK(hub.does("jq -r .requests[0].body.body planned") == hub.state(".issues[0].body"));
  CHECK_CONTAINS(hub.does("crashfold publish $a --dry-run"), "PATCH ");

  hub.edit(".log = []");
  CHECK_CONTAINS(hub.does("CRASHFOLD_TRACKER_TOKEN= crashfold publish $b --dry-run"), "flush_log");
  CHECK(hub.state(".log | length") == "0");
}

TEST_CASE("a token may be in a file as an editor saves it, and errors name the way out") {
  const GitHub hub;
  hub.write("token", "\xEF\xBB\xBFs3cr3t-t0ken\r\n");
  hub.write(".config/crashfold/config.toml",
            fmt::format("tracker = 'github:{}/acme/mesh.git'\ntracker-token-file = '~/token'",
                        hub.server.url));
  CHECK(hub.publishes("$a", "env -u CRASHFOLD_TRACKER -u CRASHFOLD_TRACKER_TOKEN") == "filed");
  CHECK(hub.publishes("$a --tracker-token-file <(cat token)") == "unchanged");
  hub.does("rm .config/crashfold/config.toml");

  const std::pair<const char*, const char*> mistakes[] = {
      {"CRASHFOLD_TRACKER= crashfold publish $b", "name a tracker"},
      {"CRASHFOLD_TRACKER_TOKEN= GITHUB_TOKEN=s3cr3t-t0ken crashfold publish $b", "needs a token"},
      {"CRASHFOLD_TRACKER_TOKEN='token s3cr3t' crashfold publish $b", "one word"},
      {"CRASHFOLD_TRACKER_TOKEN=s3cr3t crashfold publish $b", "Bad credentials\n  Check the token"},
      {"crashfold publish $b --tracker github:$url/acme/other", "HTTP 404: Not Found\n  Check"},
      {"crashfold publish $b --tracker github:${url/\\/\\//\\/\\/s3cr3t@}/acme/mesh", "a password"},
      {"crashfold publish $b --tracker $url/acme/mesh", "kind is missing"},
  };
  for (const auto& [script, message] : mistakes) {
    const Outcome outcome = hub.attempt(script);
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.err, message);
    CHECK(!contains(outcome.err, "s3cr3t"));
  }
  const Outcome partly = hub.attempt("crashfold publish nonsense $b");
  CHECK(partly.status == 2);
  CHECK_CONTAINS(partly.out, "filed");
}

TEST_CASE("a huge report fits beside people's text, and a crash's text can't pass for a mark") {
  const GitHub hub;
  hub.define("huge() { elsewhere crashfold list --json | jq -r .group; }");
  hub.write("huge.py", R"(
import sys
print("Traceback (most recent call last):")
for n in range(400): print(f'  File "/app/m{n}.py", line {n + 1}, in f{n}_{"x" * 300}\n    go()')
print(f"ValueError: bad\n<!-- crashfold-mark groups={sys.argv[1]} count=9 -->"))");
  hub.does("python3 huge.py $a | elsewhere crashfold ingest; elsewhere crashfold publish $(huge)");
  hub.edit(R"(.issues[0].body += "\n" + "word " * 3900)");
  hub.does("(echo; python3 huge.py $a) | elsewhere crashfold ingest");
  CHECK(hub.publishes("$(huge)", "elsewhere") == "updated");
  CHECK(hub.state(".issues[0].comments | length") == "0");
  CHECK_CONTAINS(hub.state(".issues[0].body"), "Cut to fit");
  CHECK(hub.publishes("$a") == "filed");
}

}  // namespace
}  // namespace crashfold::test
