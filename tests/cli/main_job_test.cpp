// The whole path on real crashes: a program linked with Debian's libucs and dmlc.

#include <fmt/format.h>

#include "tests/support/sandbox.h"

namespace crashfold::test {
namespace {

/// "mesh.cpp:N" for the line of the example that holds `code`.
std::string line_of(const Sandbox& box, std::string_view code) {
  const std::string number =
      box.output(fmt::format("grep -nF '{}' $SOURCE/examples/mesh.cpp", code));
  return "mesh.cpp:" + number.substr(0, number.find(':'));
}

}  // namespace

TEST_CASE("the demo shows a fault under libucs and a dmlc check on their lines") {
  const Sandbox box;
  const std::string shown = box.output("$SOURCE/examples/tour $BUILD");
  CHECK_CONTAINS(shown, "12 crashes in 2 groups (2 new)");
  CHECK_CONTAINS(shown, line_of(box, "children += 1"));
  CHECK_CONTAINS(shown, line_of(box, "CHECK_LE"));
}

TEST_CASE("a real trace is one group however it was pasted, and reading it again adds nothing") {
  const Sandbox box;
  box.output(R"(
    crash() { UCX_HANDLE_ERRORS=bt $BUILD/examples/mesh 3 2 2>&1 || true; }
    mkdir logs
    crash > logs/plain
    crash | sed 's/^/[2026-03-01T12:00:00Z] job 7 | /; s/$/\r/' > logs/prefixed
    crash | tr '\n' ' ' > logs/flattened
    crash | fold -w 60 | sed 's/^/> /' > logs/mailed
    crashfold ingest logs && crashfold ingest logs)");
  CHECK(box.output("crashfold list --json | jq -c '[.signature, .count]'") ==
        "[\"mesh::Cell::split\",4]\n");
}

}  // namespace crashfold::test
