// The smallest texts that show what fuzzing has found.

#include "tests/parser/parse.h"

namespace crashfold::test {
namespace {

TEST_CASE("a frame that can be both split and joined is read in finite time") {
  CHECK(parse("[bt] (5) \n  3: a [0x720]").crashes.size() <= 1);
}

}  // namespace
}  // namespace crashfold::test
