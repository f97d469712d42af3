#pragma once

#include <doctest/doctest.h>

#include <string>
#include <string_view>

#include "os/file.h"
#include "proto/text.h"

namespace crashfold::test {

Path source_dir();
Path build_dir();

/// Notes in build/tests/skipped that the running test can't be done here. scripts/test lists those.
void note_skipped(std::string_view file, std::string_view needs);

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal.
  std::string out;
  std::string err;
};

/// A scratch folder, and a shell that works in it as a new user: the folder is its home, it has
/// no settings, and the built `crashfold` is on its PATH. `$SOURCE` and `$BUILD` name the trees.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  [[nodiscard]] Path path(std::string_view name = "") const { return root_ / name; }
  Path write(std::string_view name, std::string_view contents) const;
  [[nodiscard]] std::string read(std::string_view name) const;

  /// Runs a bash script, for at most two minutes.
  Outcome run(std::string_view script) const;
  /// The script's standard output. The test fails if the script does.
  std::string output(std::string_view script) const;

 private:
  Path root_;
};

}  // namespace crashfold::test

/// Ends the test, and says so, on a machine that lacks what it `needs`.
#define SKIP_UNLESS(condition, needs) \
  if (!(condition)) return ::crashfold::test::note_skipped(__FILE__, needs)

/// Shows both texts when it fails.
#define CHECK_CONTAINS(text, part)                                                \
  do {                                                                            \
    const std::string& whole_ = std::string(text);                                \
    const std::string part_(part);                                                \
    CHECK_MESSAGE(::crashfold::contains(whole_, part_), part_, " in:\n", whole_); \
  } while (false)
