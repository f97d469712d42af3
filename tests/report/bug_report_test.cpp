#include "report/bug_report.h"

#include <fmt/format.h>

#include <random>
#include <set>

#include "proto/error.h"
#include "proto/pattern.h"
#include "report/group_tables.h"
#include "report/source_links.h"
#include "tests/support/sandbox.h"

namespace crashfold::test {
namespace {

using namespace report;

constexpr std::array kTrackers{Markup::markdown, Markup::jira, Markup::bugzilla};

/// A group in which `text` makes every text that a crash or a sender can set.
GroupDetail group_of(const std::function<std::string()>& text, int frames) {
  GroupDetail group;
  group.id = "9f2c41d07be3a655";
  group.count = group.variant_count = 1234;
  group.signature = text();
  group.kind = "assertion: " + text();
  group.link = group.fixed_in = text();
  group.status = "open" + text();
  Crash& crash = group.sample;
  crash.message = crash.text = crash.program = crash.thread = crash.event.source = text();
  for (int i = 0; i < frames; ++i) {
    crash.frames.push_back({{text(), text(), text(), 7}, text()});
    crash.frames.back().build_id = text();
    group.verdicts.push_back({.role = i == frames / 2 ? Role::culprit : Role::own});
  }
  group.culprit = crash.frames[frames / 2];
  crash.other_stacks.assign(2, {text(), crash.frames});
  group.hosts = group.releases = group.tags = std::vector<Share>(7, {{}, text()});
  group.variants.assign(10, {{}, "", group.culprit, {text(), text()}});
  group.similar.assign(5, {"03b7", 0.5, {text()}, text(), "open", text()});
  group.source = {text(), 6, {text(), text()}};
  return group;
}

std::string whole(const GroupDetail& group, const ReportOptions& options) {
  return document(std::array{bug_report(group, options)}, options.markup);
}

std::string full_of_markup() {
  return "<script>alert(1)</script> <img src=x> **x** `@everyone` #12 [x](https://example.org) | "
         "\\|\n"
         "```\n</details></pre>\n# x\n{noformat} {NOFORMAT} }} [~admin] !x.png! \x1b[2J :) &amp; "
         "\\";
}

/// The names of the elements in a page.
std::set<std::string> elements_of(const std::string& html) {
  static const Pattern tag("<([a-z][a-z0-9]*)");
  std::set<std::string> names;
  for (Match match; (match = tag.search(html, match.end));) names.emplace(match[1]);
  return names;
}

std::string rendered(const std::string& markdown) {
  const Sandbox box;
  box.write("report.md", markdown);
  return box.output("cmark-gfm --unsafe -e table -e autolink -e strikethrough report.md");
}

TEST_CASE("a crash full of markup is plain text once Markdown or HTML is rendered") {
  const GroupDetail hostile = group_of(full_of_markup, 3);
  const GroupDetail tame = group_of([] { return "<"; }, 3);
  const std::string markdown = rendered(whole(hostile, {}));
  CHECK(elements_of(markdown) == elements_of(rendered(whole(tame, {}))));
  CHECK_CONTAINS(markdown, "&lt;script&gt;alert(1)&lt;/script&gt; &lt;img src=x&gt; **x**");
  // GitHub looks for mentions and references everywhere but in code.
  const std::string prose = Pattern("(?s)<code.*?</code>").replace(markdown, "");
  CHECK_FALSE(Pattern("[@#]|script").occurs_in(prose));

  const std::string html = whole(hostile, {Markup::html});
  CHECK(elements_of(html) == elements_of(whole(tame, {Markup::html})));
  CHECK_CONTAINS(html, "&#60;script&#62;alert(1)");
  CHECK_FALSE(Pattern(R"([@#]\w+ )").occurs_in(bug_report(hostile, {}).title));
}

TEST_CASE("in Jira's markup, it closes no block and opens no effect") {
  const std::string jira = whole(group_of(full_of_markup, 3), {Markup::jira});
  const std::string prose = Pattern(R"((?ism)^\{noformat\}$.*?\{noformat\})").replace(jira, "");
  CHECK_CONTAINS(prose,
                 R"(\{noformat\} \{NOFORMAT\} \}\} \[\~admin\] \!x.png\!  :\) &#38;amp; &#92;}})");
  CHECK_FALSE(Pattern(R"([^\\](\{noformat|[\[!]))").occurs_in(prose));
}

TEST_CASE("a digest keeps its table, and a spreadsheet finds no formula") {
  GroupDetail group = group_of(full_of_markup, 1);
  const std::string table = rendered(list_digest({{group}, 1, 1}, {}));
  CHECK(elements_of(table) ==
        std::set<std::string>{"h1", "table", "thead", "tbody", "tr", "th", "td", "code"});
  CHECK(split(Pattern("<td").replace(table, "\x01"), '\x01').size() == 10);

  group.culprit = {.name = "=cmd|' /C calc'!A0", .file = " @SUM(1);-2"};
  group.signature = "\t+\"x\"";
  CHECK_CONTAINS(list_csv({{group}}), R"("'=cmd|' /C calc'!A0","' @SUM(1);'-2",,"' +""x""")");
}

TEST_CASE("200 frames of templates fit every tracker, with the culprit and a word on the cuts") {
  int count = 0;
  const auto name = [&] {
    std::string text = fmt::format("step{}<", ++count);
    for (int i = 0; i < 60; ++i) text += "std::vector<std::pair<int, Cell*>>, ";
    return text;
  };
  const GroupDetail group = group_of(name, 200);
  for (const Markup markup : kTrackers) {
    const BugReport report = bug_report(group, {.markup = markup, .reserve = 500});
    CHECK(report.title.size() <= 255);
    CHECK(report.heading.size() + report.body.size() + 500 <= dialect_of(markup).body_limit);
    CHECK_CONTAINS(report.body, "> 100  " + group.culprit.name.substr(0, 20));
    CHECK_CONTAINS(report.body, "Cut to fit:");
  }
  CHECK_FALSE(contains(whole(group, {Markup::html}), "Cut to fit"));
}

TEST_CASE("any report fits, whatever its texts cost to escape") {
  std::mt19937 random(7);
  for (const std::string unit : {"`", "\\", "😀", "x\n", "@a"}) {
    const auto text = [&] {
      std::string repeated;
      for (size_t i = random() % 600 + 400; i > 0; --i) repeated += unit;
      return repeated;
    };
    const GroupDetail group = group_of(text, 40);
    for (const Markup markup : kTrackers) {
      const BugReport report = bug_report(group, {markup, Frames::all});
      CHECK(report.title.size() <= 255);
      CHECK(report.heading.size() + report.body.size() <= dialect_of(markup).body_limit);
    }
  }
}

TEST_CASE("a frame links to its line only where the template says where that is") {
  const auto url = [](const char* setting, const char* file, const char* release = "v1") {
    return SourceUrl(setting).of({.file = file, .line = 7}, {.release = release});
  };
  const char* tree = "mesh=https://x.org/{release}/{path}#L{line}";
  CHECK(url(tree, "/ci/9/mesh/build/../src/a (1).c") == "https://x.org/v1/src/a%20%281%29.c#L7");
  CHECK(url(tree, "/usr/include/remesh/a.h").empty());
  CHECK(url(tree, "mesh/a.c", "").empty());
  CHECK(url(tree, "mesh/a.c", "../../other").empty());
  CHECK(url("/ci/=https://x.org/{release|main}/{path}", "/ci/a.c", "") == "https://x.org/main/a.c");
  CHECK(url("/ci=https://x.org/{path}", "/b/ci/a.c").empty());
  CHECK(url("https://x.org/?f={path}", "./src/a.c") == "https://x.org/?f=src/a.c");
  CHECK(url("https://x.org/?f={path}", "/usr/a.c").empty());
  CHECK_THROWS_AS(SourceUrl("javascript:{path}"), Error);
  CHECK_THROWS_AS(SourceUrl("https://x.org/{path}/{commit}"), Error);
}

}  // namespace
}  // namespace crashfold::test
