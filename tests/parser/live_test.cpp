#include "tests/parser/parse.h"
#include "tests/support/traces.h"

namespace crashfold::test {
namespace {

/// For how many whole seconds a live log that ends in `text` must be silent to give a crash.
int seconds_until_given(std::string_view text) {
  bool is_given = false;
  Parser parser([&](Crash&&) { is_given = true; });
  parser.feed(text);
  int tenths = 0;
  for (; !is_given && tenths < 1000; ++tenths) {
    parser.pause(std::chrono::steady_clock::time_point(std::chrono::milliseconds(100 * tenths)));
  }
  return tenths / 10;
}

TEST_CASE("the more a live trace looks like a half, the longer it waits") {
  const std::string ucx = ucx_trace(100);
  CHECK(seconds_until_given(ucx) == 0);
  CHECK(seconds_until_given(ucx.substr(0, ucx.find(" 3 "))) == 60);

  const std::string python =
      "Traceback (most recent call last):\n"
      "  File \"a.py\", line 3, in <module>\n    step()\n";
  CHECK(seconds_until_given(python + "ValueError: no\n") == 0);
  CHECK(seconds_until_given(python) == 60);

  const std::string dmlc =
      "[12:00:00] a.cc:3: Check failed: n > 0\nStack trace:\n"
      "  [bt] (0) /opt/liba.so(+0x1234) [0x7f0000001234]\n";
  CHECK(seconds_until_given(dmlc + "\n") == 0);
  CHECK(seconds_until_given(dmlc) == 5);
}

}  // namespace
}  // namespace crashfold::test
