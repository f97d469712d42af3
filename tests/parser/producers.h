#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "tests/support/sandbox.h"

namespace crashfold::test {

/// Runs a script that crashes, and gives a line for each crash in what it printed: the format,
/// the signal, fault or exception, the culprit and its line, and how many other stacks it has.
inline std::string crashes_of(const Sandbox& box, std::string_view script) {
  box.run(fmt::format("exec >printed.log 2>&1\n{}", script));
  const Outcome read = box.run(R"sh(crashfold symbolize --json printed.log | jq -r '
    "\(.format) \([.signal, .fault, .exception | values] | join(",")) " +
    "\(.culprit.name):\(.culprit.line // "?") +\(.other_stacks | length)"')sh");
  return read.out.substr(0, read.out.size() - (read.out.ends_with('\n') ? 1 : 0));
}

}  // namespace crashfold::test

/// Shows what the producer printed when it fails.
#define CHECK_CRASHES(box, script, expected)                        \
  do {                                                              \
    const std::string found_ = crashes_of(box, script);             \
    CHECK_MESSAGE(found_ == (expected), (box).read("printed.log")); \
  } while (false)
