#include "proto/json.h"

#include "proto/crash.h"
#include "proto/error.h"
#include "tests/support/sandbox.h"

namespace crashfold {

TEST_CASE("a crash survives JSON, and what is unknown is left out") {
  const std::string text =
      R"({"pid":7,"rank":0,"time":"2026-03-01T12:00:00Z","format":"ucx","fault_address":"0x0",)"
      R"("frames":[{"module":"a.so","offset":"0x1c41","binary":"consistent","name":"f",)"
      R"("inlined":[{"name":"g","line":3}]}],"unwinder":"backtrace"})";
  CHECK(to_json(from_json<Crash>(text)) == text);
  CHECK(to_json(from_json<Crash>(R"({"from_a_later_release":1})")) == R"({"frames":[]})");
}

TEST_CASE("bad JSON is refused with its cause") {
  CHECK_THROWS_WITH(from_json<Crash>("{"), doctest::Contains("not valid JSON"));
  CHECK_THROWS_WITH(from_json<Crash>(R"({"pid":"x"})"), doctest::Contains("\"pid\""));
  CHECK_THROWS_WITH(from_json<Crash>(std::string(100000, '[')), doctest::Contains("nested"));
}

TEST_CASE("stray bytes still give valid JSON") {
  CHECK(from_json<Place>(to_json(Place{.name = "a\xff"})).name == "a\uFFFD");
}

TEST_CASE("an object of very many fields is read and written whole") {
  Labels labels;
  for (int i = 0; i < 200'000; ++i) labels.tags[std::to_string(i)] = "a";
  CHECK((from_json<Labels>(to_json(labels)).tags == labels.tags));
}

TEST_CASE("a time's zone is applied") {
  CHECK(format_time(*parse_time("2026-03-01T12:00:00.123+02:00")) == "2026-03-01T10:00:00Z");
  CHECK(format_time(*parse_time("2026-03-01 12:00:00 UTC")) == "2026-03-01T12:00:00Z");
  CHECK_FALSE(parse_time("12:00:00"));
}

TEST_CASE("a crash of release 0.1 gains the languages and roles that its format implied") {
  const auto crash = from_json<Crash>(
      R"({"format":"dmlc","frames":[{"symbol":"check"}],"other_stacks":[)"
      R"({"label":"python","frames":[{"name":"train"}]},{"label":"rethrown","frames":[]}]})");
  CHECK((crash.thrown == "dmlc::Error" && crash.language() == Language::native));
  CHECK(crash.other_stacks[0].role == StackRole::caller);
  CHECK(crash.other_stacks[0].frames[0].language == Language::python);
  CHECK(crash.other_stacks[1].role == StackRole::cause);
}

}  // namespace crashfold
