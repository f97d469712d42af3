#include "ingest/batch.h"

#include "ingest/stack_cache.h"
#include "parser/parser.h"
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
  Batcher batcher;
  const Batch batch = batch_of(batcher, ucx_traces(100, 50) + ucx_trace(900, "flush"));
  CHECK(batch.submit.stacks.size() == 2);
  CHECK(batch.submit.occurrences.size() == 51);
}

TEST_CASE("a fault on a stack and one at null are two stacks, as they may be two bugs") {
  Batcher batcher;
  for (const Address address : {0x0UL, 0x18UL, 0x7ffc'1234'0ff8UL, 0x7f00'4321'0ff8UL}) {
    batcher.add({{.fault_address = address}});
  }
  CHECK(batcher.take().submit.stacks.size() == 2);
}

TEST_CASE("a remembered stack is symbolized again when its binary appears") {
  const Sandbox box;
  Batcher batcher;
  StackCache cache({.maps = {{"/nowhere", box.path()}}});
  const auto reason = [&](int pid) {
    Batch batch = batch_of(batcher, ucx_trace(pid));
    cache.symbolize(batch);
    return batch.submit.stacks.at(0).symbolized.frames.at(2).unresolved;
  };
  CHECK(reason(100) == Unresolved::binary_missing);
  box.write("libmesh.so", "not ELF");
  CHECK(reason(101) == Unresolved::binary_unreadable);
}

}  // namespace

}  // namespace crashfold::test
