#include "proto/queries.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "proto/json.h"
#include "tests/support/daemon.h"
#include "tests/support/sandbox.h"
#include "tests/support/traces.h"

namespace crashfold::test {
namespace {

std::string gdb_trace(const std::vector<std::string>& functions) {
  std::string text;
  for (size_t depth = 0; const std::string& function : functions) {
    text += fmt::format("#{}  {:#018x} in {} () at {}.c:7\n", depth++,
                        0x400000 + hash64(function) % 0x10000, function, function);
  }
  return text;
}

/// `refine` crashed three times ten days ago, in 1.9, and once now, in 1.10; `flush` twice now.
void ingest_history(const Sandbox& box, std::string_view store = "") {
  box.write("old", ucx_traces(100, 3));
  box.write("new", ucx_trace(200) + ucx_trace(301, "flush") + ucx_trace(303, "flush"));
  box.output(fmt::format(
      "touch -d '10 days ago' old; crashfold ingest {0} new --release 1.10 --project mesh --tag "
      "queue=gpu && crashfold ingest {0} old --release 1.9",
      store));
}

/// "SIGNATURE=COUNT" for each group, in order.
std::string listed(const Sandbox& box, std::string_view options) {
  const std::string lines = box.output(fmt::format("crashfold list --json {}", options));
  std::vector<std::string> groups;
  for (const std::string_view line : split(lines, '\n')) {
    if (line.empty()) continue;
    const auto group = from_json<Group>(line);
    groups.push_back(fmt::format("{}={}", group.signature, group.count));
    std::int64_t in_trend = 0;
    for (const std::int64_t count : group.trend.counts) in_trend += count;
    CHECK(in_trend == group.count);
  }
  return fmt::to_string(fmt::join(groups, " "));
}

std::string shares(const Sandbox& box, std::string_view by) {
  const auto breakdown = from_json<Breakdown>(box.output(fmt::format(
      "crashfold show --json --by {} $(crashfold list --json | head -1 | cut -d'\"' -f4)", by)));
  std::vector<std::string> parts;
  parts.reserve(breakdown.shares.size());
  for (const Share& share : breakdown.shares) {
    parts.push_back(fmt::format("{}={}", by == "day" ? "" : share.name, share.count));
  }
  return fmt::to_string(fmt::join(parts, " "));
}

TEST_CASE("a list's counts and trends are those of the crashes that pass all its filters") {
  const Sandbox box;
  ingest_history(box);
  const std::string all = "mesh::refine=4 mesh::flush=2";
  const std::string lately = "mesh::flush=2 mesh::refine=1";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", all},
      {"--since 2w", all},
      {"--since 2020-01-01", all},
      {"--since 30m", lately},
      {"--since 0.5h", lately},
      {"--project mesh", lately},
      {"--tag queue", lately},
      {"--tag queue=gpu --release 1.10", lately},
      {"--tag queue=cpu", ""},
      {"--release 1.9", "mesh::refine=3"},
      {"--release 1.9 --release 1.10", all},
      {"--release 1.9 --since 7d", ""},
      {"--host node0", "mesh::refine=3"},
      {"--host node0 --since 7d", "mesh::refine=1"},
      {"--host node1 --release 1.10", "mesh::flush=2"},
      {"--job 7", ""},
      {"--status open --signal segv --module libmesh", all},
      {"--status resolved", ""},
      {"--signal 6", ""},
      {"--module libme", ""},
      {"--frame MESH::Flu", "mesh::flush=2"},
      {"--frame _ZN4mesh5flushEv", "mesh::flush=2"},
      {"--frame flush --frame refine", ""},
      {"--frame %", ""},
      {"--frame \"' OR 1=1 --\"", ""},
      {"--new-in 1.10", "mesh::flush=2"},
      {"--new-in 1.9", "mesh::refine=3"},
      {"--sort growth", "mesh::flush=2 mesh::refine=4"},
      {"--sort recent --host node1", "mesh::flush=2 mesh::refine=1"},
  };
  for (const auto& test : cases) CHECK_MESSAGE(listed(box, test.first) == test.second, test.first);
}

TEST_CASE("a filter that can't be meant is refused, not answered with nothing") {
  const Sandbox box;
  ingest_history(box);
  for (const std::string option : {"--since", "--status", "--signal", "--new-in", "--sort"}) {
    const Outcome outcome = box.run(fmt::format("crashfold list {} soon", option));
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.err, "soon");
  }
}

TEST_CASE("show --by divides all of a group's crashes") {
  const Sandbox box;
  ingest_history(box);
  CHECK(shares(box, "host") == "node0=3 node1=1");
  CHECK(shares(box, "release") == "1.9=3 1.10=1");
  CHECK(shares(box, "tag:queue") == "=3 gpu=1");
  CHECK(shares(box, "rank") == "=4");
  CHECK(shares(box, "day") == "=3 =1");
  CHECK_CONTAINS(box.run("crashfold show 0 --by colour").err, "tag:KEY");
}

TEST_CASE("a new group names the earlier groups that are like it, even within one batch") {
  const Sandbox box;
  box.write("a", gdb_trace({"copy_row", "load_table", "open_book", "main"}));
  box.write("b", gdb_trace({"draw", "repaint", "main"}));
  box.write("c", gdb_trace({"check_row", "load_table", "open_book", "main"}));
  const std::string out = box.output("crashfold ingest --json a b c");
  const auto lines = split(out, '\n');
  CHECK_FALSE(contains(lines.at(0), "\"similar\""));
  CHECK_FALSE(contains(lines.at(1), "\"similar\""));
  const auto similar = from_json<SimilarGroups>(lines.at(2)).similar;
  REQUIRE(similar.size() == 1);
  CHECK(similar[0].signature == "copy_row");
  CHECK(similar[0].shared == std::vector<std::string>{"load_table", "open_book"});
  CHECK_CONTAINS(box.output("crashfold show " + similar[0].group), "shares load_table, open_book");
  CHECK_CONTAINS(box.output("crashfold ingest --db other a b c"), "is similar to");
}

TEST_CASE("a bug with many stacks doesn't hide an older neighbour") {
  const Sandbox box;
  std::string log = gdb_trace({"copy_row", "load_table", "open_book", "run"});
  for (int caller = 0; caller < 300; ++caller) {
    log += '\n' + gdb_trace({"sort_rows", "load_table", "open_book", fmt::format("job{}", caller)});
  }
  box.write("log", log);
  box.write("new", gdb_trace({"check_row", "load_table", "open_book"}));
  CHECK_CONTAINS(box.output("crashfold ingest log >/dev/null; crashfold match new"), "copy_row");
}

TEST_CASE("match says what is known and stores nothing") {
  const Sandbox box;
  box.write("job.log", ucx_trace(100));
  box.write("other.log", ucx_trace(101) + ucx_trace(102, "flush"));
  CHECK_CONTAINS(box.output("crashfold match --db db job.log"), "Not known");
  CHECK_FALSE(exists(box.path("db")));
  box.output("crashfold ingest --db db job.log");
  const std::string answer = box.output("crashfold match --db db < other.log");
  CHECK_CONTAINS(answer, "Known: SIGSEGV in mesh::refine");
  CHECK_CONTAINS(answer, "is open: 1 crash,");
  CHECK_CONTAINS(answer, "Not known: SIGSEGV in mesh::flush");
  CHECK_CONTAINS(box.output("crashfold match --db db --json job.log"),
                 R"("new":false,"repeat":true,"status":"open")");
  CHECK(listed(box, "--db db") == "mesh::refine=1");
}

TEST_CASE("a daemon answers queries as its database does") {
  const Sandbox box;
  const Daemon daemon(box);
  ingest_history(box, "--socket sock");
  CHECK(listed(box, "--socket sock --since 7d --host node0") == "mesh::refine=1");
  for (const char* query :
       {"match --json old",
        "show --by host $(crashfold list --db db --json | head -1 | cut -d'\"' -f4)"}) {
    CHECK(box.output(fmt::format("crashfold {} --socket sock", query)) ==
          box.output(fmt::format("crashfold {} --db db", query)));
  }
}

}  // namespace
}  // namespace crashfold::test
