#include <fmt/ranges.h>

#include <set>

#include "proto/pattern.h"
#include "tests/parser/parse.h"
#include "tests/support/traces.h"

namespace crashfold::test {
namespace {

/// Every rank prints its first line, then every rank its second, and so on.
std::string in_step(int ranks, const auto& report_of) {
  std::vector<std::string> rounds;
  for (int rank = 0; rank < ranks; ++rank) {
    const std::string report = report_of(rank);
    for (size_t round = 0; const std::string_view line : split(report, '\n')) {
      if (rounds.size() == round) rounds.emplace_back();
      if (!line.empty()) rounds[round] += fmt::format("{}: {}\n", rank, line);
      ++round;
    }
  }
  return fmt::format("{}", fmt::join(rounds, ""));
}

TEST_CASE("thousands of labelled ranks that print in step count exactly") {
  constexpr int kRanks = 1500;
  const auto ucx = [](int rank) {
    return "solve: grid.c:88: refine: Assertion `ok' failed.\n" +
           Pattern("11 \\(.*").replace(ucx_trace(100 + rank), "6 (Aborted)");
  };
  const auto python = [](int) {
    return "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    g()\n  File "
           "\"a.py\", line 2, in g\n    h[0]\nKeyError: 0\n";
  };
  for (const std::string& text : {in_step(kRanks, ucx), in_step(kRanks, python)}) {
    const Parsed parsed = parse(text);
    std::set<std::optional<std::int64_t>> ranks;
    std::set<std::string> readings;
    for (const Crash& crash : parsed.crashes) {
      ranks.insert(crash.event.rank);
      readings.insert(crash.assertion + crash.exception + outline(crash));
    }
    CHECK(parsed.crashes.size() == kRanks);
    CHECK(ranks.size() == kRanks);
    CHECK(readings.size() == 1);
    CHECK(parsed.summary.warnings.empty());
  }
}

TEST_CASE("past the limit of memory there is a warning, and no crash is invented") {
  constexpr int kRanks = 14'000;
  size_t crashes = 0;
  Parser parser([&](Crash&&) { ++crashes; });
  parser.limit_memory(1 << 20);
  parser.feed(in_step(kRanks, [](int rank) { return ucx_trace(100 + rank); }));
  const ParseSummary summary = parser.finish();
  CHECK(crashes <= kRanks);
  CHECK(crashes > kRanks / 2);
  CHECK(summary.warnings.size() == 1);
}

TEST_CASE("a trace of over a thousand frames leaves the next one whole") {
  std::string deep = "[a:1:0:1] Caught signal 11 (Segmentation fault)\n==== backtrace ====\n";
  for (int i = 0; i < 1200; ++i)
    deep += fmt::format("{:2}  /opt/libmesh.so(f+0x9) [0x7f0000001009]\n", i);
  const Parsed parsed = parse(deep + "===================\n" + ucx_trace(100));
  REQUIRE(parsed.crashes.size() == 2);
  CHECK(parsed.crashes[0].frames.size() == 1200);
  CHECK(outline(parsed.crashes[1]) == outline(parse_one(ucx_trace(100))));
}

}  // namespace

}  // namespace crashfold::test
