#pragma once

#include "tests/handler/scene.h"

namespace crashfold::test {

/// A scene whose programs can leave core files.
struct Dumping : Scene {
  /// Tests change no kernel setting, so they need one that writes cores where a program runs.
  [[nodiscard]] bool is_possible() const {
    return run("ulimit -S -c unlimited && ! grep '^[|/@]' /proc/sys/kernel/core_pattern").status ==
           0;
  }

  /// Runs `command`, which dies, and names its core file `core`.
  void dump(std::string_view command) const {
    play(
        fmt::format("mkdir dumps; cd dumps; (ulimit -S -c unlimited; {})\n"
                    "cd ..; mv dumps/* core; rmdir dumps",
                    command));
  }

  [[nodiscard]] std::string read_as(std::string_view input, std::string_view filter) const {
    return output(fmt::format("crashfold symbolize --json {} | jq -r '{}'", input, filter));
  }
};

constexpr std::string_view kGroupAndLine = R"jq("\(.group) \(.signature) \(.culprit.line)")jq";

}  // namespace crashfold::test

#define DUMPING(scene) \
  const Dumping scene; \
  SKIP_UNLESS((scene).is_possible(), "core files in the working directory")
