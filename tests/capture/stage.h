#pragma once

#include <fmt/format.h>

#include "tests/support/sandbox.h"

namespace crashfold::test {

/// Shell functions for these tests. `await CONDITION` polls until it holds; `groups` prints each
/// stored signature and its count.
constexpr std::string_view kPrelude = R"sh(
  await() { for _ in $(seq 1000); do eval "$1" && return; sleep 0.02; done; echo "never: $1" >&2; exit 1; }
  state() { cut -d' ' -f3 /proc/$1/stat; }
  groups() { crashfold list --json "$@" | jq -r '"\(.signature) \(.count)"' | sort; }
  mpirun() { command mpirun --allow-run-as-root --oversubscribe "$@"; }
)sh";

/// A sandbox with tests/capture/programs/ built, on its PATH.
class Stage : public Sandbox {
 public:
  std::string play(std::string_view script) const {
    static const Sandbox built;
    static const std::string folder = built.output(R"(
      from=$SOURCE/tests/capture/programs
      cc -g -pthread $from/victim.c -o victim &
      mpicc -g $from/ranks.c -o ranks && wait $! && printf %s "$PWD")");
    return output(fmt::format("PATH={}:$PATH\n{}\n{}", folder, kPrelude, script));
  }
};

}  // namespace crashfold::test
