#pragma once

#include "symbolizer/modules.h"
#include "symbolizer/refute.h"

namespace crashfold {

/// One module of one crash: its frames, the file found for it, and whether that is believed.
struct Suspect {
  std::string name;  ///< As printed.
  std::string build_id;
  std::shared_ptr<const Module> module;
  std::vector<Sighting> sightings;
  Binary binary = Binary::unchecked;
  std::string failure;  ///< Why the file can't be used, if it is there.
  BinaryVerdict verdict;
  size_t stored_fits = 0;  ///< How many stored builds fit, if the file couldn't be used.

  [[nodiscard]] bool is_trusted() const {
    return binary == Binary::verified || binary == Binary::consistent;
  }
};

/// The frames of each stack, the crashing one first.
template <typename AnyCrash>
auto stacks_of(AnyCrash& crash) {
  std::vector stacks{std::span(crash.frames)};
  for (auto& stack : crash.other_stacks) stacks.emplace_back(stack.frames);
  return stacks;
}

/// Whether `frame` says enough to look for a binary.
inline bool has_module(const Frame& frame) {
  return !frame.module.empty() || !frame.build_id.empty();
}

/// The file for a frame's module. A relative path may also count from the crash's log.
std::shared_ptr<const Module> find_module(const Crash& crash, const Frame& frame,
                                          ModuleCache& modules);

/// Finds and judges the file of each module that `crash` names, and corrects each frame's `pc` by
/// the files that are trusted.
std::vector<Suspect> judge_modules(Crash& crash, ModuleCache& modules);

}  // namespace crashfold
