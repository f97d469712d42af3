#include "service/service.h"

#include "proto/error.h"
#include "service/source.h"
#include "tests/support/sandbox.h"

namespace crashfold::test {
namespace {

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
