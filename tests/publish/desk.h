#pragma once

#include <fmt/format.h>

#include "tests/remote/server.h"

namespace crashfold::test {

/// A user with a program that has two bugs. In scripts, `crash` and `crash other` run it, `$a` and
/// `$b` are those bugs' groups, and `elsewhere COMMAND` runs a command as on another machine.
struct Desk : Sandbox {
  Desk() {
    write("tools", R"sh(
      crash() { crashfold run "${labels[@]}" -- ./victim "$@" 2>/dev/null || [[ $? == 139 ]]; }
      elsewhere() { CRASHFOLD_DB=$HOME/other.db "$@"; }
    )sh");
    output(R"sh(
      gcc -g $SOURCE/tests/publish/victim.c -o victim; source tools; crash; crash other
      group() { crashfold list --json --frame $1 | jq -r .group; }
      echo a=$(group split_cell) b=$(group flush_log) >>tools)sh");
  }

  /// Adds to what every script starts with.
  void define(std::string_view lines) const {
    write("tools", fmt::format("{}\n{}\n", read("tools"), lines));
  }
  Outcome attempt(std::string_view script) const {
    return run(fmt::format("source tools\n{}", script));
  }
  /// The output, without its last newline.
  std::string does(std::string_view script) const {
    std::string text = output(fmt::format("source tools\n{}", script));
    if (text.ends_with('\n')) text.pop_back();
    return text;
  }
  /// What `publish` says it did.
  std::string publishes(std::string_view arguments, std::string_view where = "") const {
    return does(fmt::format("{} crashfold publish --json {} | jq -r .action", where, arguments));
  }
};

/// With a mock tracker. `state FILTER` is jq on what that holds, and `edit FILTER` changes it.
struct MockDesk : Desk {
  explicit MockDesk(std::string_view kind)
      : server(*this, fmt::format("python3 -B $SOURCE/tests/publish/mock_{}.py", kind)) {
    define(fmt::format("url={}", server.url));
    define(R"sh(
      export CRASHFOLD_TRACKER_TOKEN=s3cr3t-t0ken
      state() { jq -r "$1" state.json; }
      edit() { jq "$1" state.json >edited; mv edited state.json; })sh");
  }

  std::string state(std::string_view filter) const {
    return does(fmt::format("state '{}'", filter));
  }
  void edit(std::string_view filter) const { does(fmt::format("edit '{}'", filter)); }

  Server server;
};

}  // namespace crashfold::test
