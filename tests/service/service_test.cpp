#include "service/service.h"

#include "parser/parser.h"
#include "proto/error.h"
#include "service/batcher.h"
#include "service/source.h"
#include "tests/support/sandbox.h"
#include "tests/support/traces.h"

namespace crashfold::test {
namespace {

Batch batch_of(Batcher& batcher, const std::string& text) {
  Parser parser([&](Crash&& crash) { batcher.add(std::move(crash)); });
  parser.feed(text);
  parser.finish();
  return batcher.take();
}

TEST_CASE("load addresses and a message's numbers don't make a new stack") {
  Batcher batcher({}, Batcher::Keep::events);
  const Batch batch = batch_of(batcher, ucx_traces(100, 50) + ucx_trace(900, "flush"));
  CHECK(batch.submit.stacks.size() == 2);
  CHECK(batch.submit.occurrences.size() == 51);
}

TEST_CASE("a fault on a stack and one at null are two stacks, as they may be two bugs") {
  Batcher batcher({}, Batcher::Keep::events);
  for (const Address address : {0x0UL, 0x18UL, 0x7ffc'1234'0ff8UL, 0x7f00'4321'0ff8UL}) {
    batcher.add({{.fault_address = address}});
  }
  CHECK(batcher.take().submit.stacks.size() == 2);
}

TEST_CASE("a remembered stack is symbolized again when its binary appears") {
  const Sandbox box;
  Batcher batcher({.maps = {{"/nowhere", box.path()}}}, Batcher::Keep::events);
  const auto reason = [&](int pid) {
    return batch_of(batcher, ucx_trace(pid)).submit.stacks.at(0).symbolized.frames.at(2).unresolved;
  };
  CHECK(reason(100) == Unresolved::binary_missing);
  box.write("libmesh.so", "not ELF");
  CHECK(reason(101) == Unresolved::binary_unreadable);
}

TEST_CASE("a malformed request is refused") {
  const Sandbox box;
  Service service(box.path("db"), store::Access::write);
  for (const char* request :
       {R"({"request":"dance"})", R"({"request":"submit","occurrences":[{"stack":3}]})",
        R"({"request":"submit","stacks":[{}],"occurrences":[{}]})", R"({"request":"show"})"}) {
    CHECK_THROWS_AS(service.handle_json(request, {.may_query = true}), Error);
  }
}

TEST_CASE("source is found through a map, but a trace can't name just any file") {
  const Sandbox box;
  for (const char* name : {"here/a.cpp", "here/secret"}) box.write(name, "1\n2\r\n3\n4\n5\n6\n7\n");
  box.output("ln -s secret here/link.cpp; mkfifo here/pipe.cpp");
  const auto lines = [&](const char* file, bool from_binary = false) {
    GroupDetail group{.line_from_binary = from_binary};
    group.culprit = {.file = file, .line = 2};
    return find_source(group, {.maps = {{"/build", box.path("here")}}}).lines;
  };
  CHECK((lines("/build/a.cpp") == std::vector<std::string>{"1", "2", "3", "4", "5"}));
  CHECK(lines("/build/secret", true).size() == 5);
  for (const char* file : {"/build/secret", "/build/link.cpp", "/build/pipe.cpp", "/builda.cpp"}) {
    CHECK(lines(file).empty());
  }
}

}  // namespace
}  // namespace crashfold::test
