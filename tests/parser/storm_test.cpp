#include "parser/storm.h"

#include <random>

#include "proto/json.h"
#include "proto/pattern.h"
#include "tests/parser/parse.h"
#include "tests/support/traces.h"

namespace crashfold::test {
namespace {

std::string replaced(const std::string& text, const char* pattern, const char* replacement) {
  return Pattern(pattern).replace(text, replacement);
}

/// Mostly clean reports of a few shapes, and now and then all that can come between or into them.
std::string stormy_text(std::mt19937& random) {
  std::string text;
  for (int pid = 100; pid < 160; ++pid) {
    const std::string report = ucx_trace(pid, random() % 2 == 0 ? "refine" : "coarsen");
    const std::string abort = replaced(report, "11 \\(.*", "6 (Aborted)");
    const std::vector<std::string> oddities{
        "step 7 converged\n\n" + report,
        "free(): invalid pointer\n" + abort,
        "terminate called after throwing an instance of 'Oops'\n  what():  no\n" + abort,
        replaced(report, "\n", "\r\n"),
        replaced(report, "0x[0-9a-f]+\\)\n=", "(nil))\n="),
        replaced(report, "app\\(main.*", "app() [0x4011d0]"),
        replaced(report, " 2  /now.*", " 2 0x0000000000001c41 refine()  /src/grid.cpp:88"),
        replaced(report, " 2  /now.*\n", ""),
        replaced(report, "(?m)^ 3 ", "a torn line\n 3 "),
        replaced(report, "(?m)^(.)", "7: \\1"),
        report.substr(0, report.find('\n') + 1),
        report + fmt::format("[node{0}:{1}] *** Process received signal ***\n"
                             "[node{0}:{1}] Signal: Segmentation fault (11)\n"
                             "[node{0}:{1}] [ 0] /nowhere/app(main+0x30)[0x5500011d0]\n"
                             "[node{0}:{1}] *** End of error message ***\n",
                             pid % 2, pid)};
    const size_t choice = random() % (5 * oddities.size());
    text += choice < oddities.size() ? oddities[choice] : report;
  }
  return text;
}

TEST_CASE("a storm read by the short way gives the same crashes as one read line by line") {
  std::mt19937 random(11);
  for (int round = 0; round < 40; ++round) {
    const std::string text = stormy_text(random);
    const Parsed slow = parse(text, 50);  // No whole report is ever at hand.
    for (const size_t block : {size_t{5000}, text.size()}) {
      const Parsed quick = parse(text, block);
      REQUIRE(quick.crashes.size() == slow.crashes.size());
      CHECK(quick.summary.signals_without_trace == slow.summary.signals_without_trace);
      for (size_t i = 0; i < slow.crashes.size(); ++i) {
        REQUIRE(to_json(quick.crashes[i]) == to_json(slow.crashes[i]));
      }
    }
  }
}

std::string behind(const std::string& prefix, const std::string& report) {
  return replaced(report, "(?m)^(.)", (prefix + "\\1").c_str());
}

TEST_CASE("a storm of any format, behind any prefix, is read by stencils as it is line by line") {
  const auto traceback = [](int rank) {
    return fmt::format(
        "Traceback (most recent call last):\n  File \"grid.py\", line {}, in refine\n    "
        "split(cell)\nKeyError: 'cell {}'\n",
        80 + rank % 3, rank);
  };
  const auto handler = [](int rank) {
    return fmt::format(
        "Error: signal "
        "11:\n./solve(refine+0x9)[0x55{0:07x}2c4]\n./solve(main+0x20)[0x55{0:07x}390]\n",
        rank);
  };
  const auto ucx = [](int rank) { return ucx_trace(rank); };
  for (const std::function<std::string(int)>& report :
       std::vector<std::function<std::string(int)>>{traceback, handler, ucx}) {
    for (const char* prefix :
         {"", "{0}: ", "[1,{0}]<stderr>:", "2026-03-01T12:{1:02}:{2:02}.{0:06}Z "}) {
      std::string text;
      for (int rank = 100; rank < 500; ++rank)
        text += behind(fmt::format(fmt::runtime(prefix), rank, rank / 60, rank % 60), report(rank));
      CAPTURE(text.substr(0, 200));
      const Parsed slow = parse(text, 50);
      const Parsed quick = parse(text);
      REQUIRE(slow.crashes.size() == 400);
      REQUIRE(quick.crashes.size() == 400);
      for (size_t i = 0; i < 400; ++i)
        REQUIRE(to_json(quick.crashes[i]) == to_json(slow.crashes[i]));

      size_t stencilled = 0;
      Storm storm({[](const Format&) { return true; },
                   [&](const Stencil&, const Stencil::Filling&) { ++stencilled; }});
      for (size_t at = 0, lines = 0; at < text.size(); at = text.find('\n', at) + 1)
        at += storm.read(std::string_view(text).substr(at), at, ++lines);
      CHECK(stencilled > 300);
    }
  }
}

}  // namespace
}  // namespace crashfold::test
