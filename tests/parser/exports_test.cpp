#include <map>
#include <nlohmann/json.hpp>

#include "proto/pattern.h"
#include "tests/parser/parse.h"

namespace crashfold::test {
namespace {

using Json = nlohmann::ordered_json;
using Lines = std::vector<std::string>;

const Lines& traceback() {
  static const Lines lines{"loading, \"slowly\"",
                           "Traceback (most recent call last):",
                           "  File \"/srv/main.py\", line 12, in <module>",
                           "    refine(grid, \"fine\")",
                           "  File \"/srv/grid.py\", line 88, in refine",
                           "    return grid[\"cell\"], level",
                           "KeyError: 'cell'"};
  return lines;
}

std::string each_line(const auto& spell, bool newest_first = false) {
  std::string text;
  for (size_t i = 0; i < traceback().size(); ++i) {
    const std::string record = spell(traceback()[i], 1'772'366'407'000 + i);
    newest_first ? text.insert(0, record) : text.append(record);
  }
  return text;
}

std::string quoted(const std::string& line) {
  return '"' + Pattern("\"").replace(line, "\"\"") + '"';
}

std::map<std::string, std::string> exports(bool newest_first) {
  const auto each = [&](const auto& spell) { return each_line(spell, newest_first); };
  std::string records = each([](auto& line, auto ms) {
    return Json{{"when", ms}, {"time", ms}, {"origin", {{"host", "node07"}}}, {"payload", line}}
               .dump() +
           ",";
  });
  records.pop_back();
  const Json document = Json::parse("{\"took\": 3, \"hits\": [" + records + "]}");
  std::string pairs = each(
      [](auto& line, auto ms) { return Json{fmt::format("{}000000", ms), line}.dump() + ","; });
  pairs.pop_back();
  return {
      {"pretty", document.dump(2)},
      {"one line", document.dump()},
      {"tuples", R"({"result": [{"stream": {"host": "node07"}, "values": [)" + pairs + "]}]}"},
      {"lines", each([](auto& line, auto ms) {
         return Json{{"ts", ms}, {"host", "node07"}, {"words", line}}.dump() + "\n";
       })},
      {"csv", "host,timestamp,what\r\n" + each([](auto& line, auto ms) {
                return fmt::format("node07,{},{}\r\n", ms, quoted(line));
              })},
      {"semicolons", "Time;Line;Host\n" + each([](auto& line, auto ms) {
                       return fmt::format("{};{};node07\n", ms, quoted(line));
                     })},
      {"journal", each([](auto& line, auto ms) {
         return fmt::format(
             "__CURSOR=s=1\n__REALTIME_TIMESTAMP={}000\n_HOSTNAME=node07\nMESSAGE={}\n\n", ms,
             line);
       })},
  };
}

TEST_CASE(
    "an export reads as its text does, with its time and host, in either order and among other "
    "text") {
  for (const bool newest_first : {false, true}) {
    for (const auto& [name, text] : exports(newest_first)) {
      CAPTURE(name);
      for (const std::string& pasted : {text, "Here it is:\n```\n" + text + "\n```\nThanks\n"}) {
        const Parsed parsed = parse(pasted, 7);
        REQUIRE(parsed.crashes.size() == 1);
        const Crash& crash = parsed.crashes[0];
        CHECK(outline(crash) == "refine grid.py:88 < <module> main.py:12");
        CHECK(crash.message == "'cell'");
        CHECK(crash.event.host == "node07");
        CHECK(crash.event.time == parse_time("2026-03-01T12:00:07Z"));
        CHECK(crash.event.key == parse_one(pasted).event.key);
      }
    }
  }
}

TEST_CASE("a large export is read whole, and its hosts' lines are kept apart") {
  const auto record = [](const std::string& host, const std::string& line, size_t ms) {
    return fmt::format("{},{},{}\n", ms, host, quoted(line));
  };
  std::string csv = "time,host,text\n";
  Json list = Json::array();
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < 3000; ++i) {
      csv += record("a", std::string(1000, 'x'), 1'772'366'407'000 + round * 100);
      list.push_back({{"text", std::string(400, 'x')}});
    }
    csv += each_line([&](auto& line, auto ms) {
      return record("a", line, ms + round * 100) + record("b", line, ms + round * 100);
    });
    for (const std::string& line : traceback()) list.push_back({{"text", line}});
  }
  const Parsed parsed = parse(csv);
  REQUIRE(parsed.crashes.size() == 6);
  for (const Crash& crash : parsed.crashes) CHECK(crash.frames.size() == 2);
  CHECK(parse(list.dump()).crashes.size() == 3);
}

TEST_CASE("a JUnit report gives each test's crash, and a cut export gives what it has") {
  const std::string text =
      Pattern("<").replace(each_line([](auto& line, auto) { return line + "\n"; }), "&lt;");
  const Crash crash = parse_one(
      "<?xml version=\"1.0\"?>\n<testsuite hostname=\"node07\"><testcase classname=\"grid\" "
      "name=\"refines\"><error message=\"no\">" +
      text + "</error></testcase><testcase name=\"passes\"/></testsuite>\n");
  CHECK(outline(crash) == "refine grid.py:88 < <module> main.py:12");
  CHECK(crash.event.test == "grid.refines");
  CHECK(crash.event.host == "node07");

  const std::string pretty = exports(false).at("pretty");
  CHECK(parse_one(pretty.substr(0, pretty.size() - 9)).exception == "KeyError");
}

}  // namespace

}  // namespace crashfold::test
