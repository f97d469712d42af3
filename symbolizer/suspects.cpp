#include "symbolizer/suspects.h"

#include <fmt/format.h>

#include <algorithm>

#include "proto/text.h"

namespace crashfold {
namespace {

using Stacks = std::vector<std::span<Frame>>;

std::vector<Suspect> gather(const Crash& crash, const Stacks& stacks, ModuleCache& modules) {
  std::vector<Suspect> suspects;
  std::map<std::pair<std::string_view, std::string_view>, size_t> numbers;
  for (size_t stack = 0; stack < stacks.size(); ++stack) {
    for (size_t index = 0; index < stacks[stack].size(); ++index) {
      Frame& frame = stacks[stack][index];
      if (!has_module(frame)) continue;
      const auto [at, is_new] =
          numbers.try_emplace({frame.module, frame.build_id}, suspects.size());
      if (is_new) {
        suspects.push_back({frame.module, frame.build_id, find_module(crash, frame, modules)});
      }
      suspects[at->second].sightings.push_back(
          {&frame, stack, index, index + 1 == stacks[stack].size()});
    }
  }
  return suspects;
}

/// The frame after a trampoline is exact, and must not be held to follow a call in its own module.
void mark_trampolines(const Image& image, std::span<Sighting> sightings, const Stacks& stacks) {
  place(image, sightings);
  for (const Sighting& sighting : sightings) {
    if (!sighting.offset || sighting.frame->pc == Pc::interrupted) continue;
    if (!image.is_trampoline(*sighting.offset)) continue;
    sighting.frame->pc = Pc::trampoline;
    if (sighting.is_outermost) continue;
    Pc& next = stacks[sighting.stack][sighting.index + 1].pc;
    if (next != Pc::adjusted) next = Pc::interrupted;
  }
}

void unmark_false_trampolines(const Suspect& suspect, const Stacks& stacks) {
  const Image& image = *suspect.module->image;
  if (!image.identity().has_instructions) return;
  for (const Sighting& sighting : suspect.sightings) {
    Pc& pc = sighting.frame->pc;
    if (pc != Pc::trampoline || !sighting.offset || image.is_trampoline(*sighting.offset)) continue;
    pc = image.follows_call(*sighting.offset) ? Pc::returned : Pc::interrupted;
    if (sighting.is_outermost) continue;
    Pc& next = stacks[sighting.stack][sighting.index + 1].pc;
    if (next == Pc::interrupted) next = Pc::returned;
  }
}

void judge(Suspect& suspect, const Crash& crash) {
  const Module& module = *suspect.module;
  suspect.binary = Binary::unchecked;
  if (!module.image) {
    suspect.binary = Binary::missing;
    suspect.failure = module.failure;
  } else if (!suspect.build_id.empty()) {
    const bool matches = module.image->identity().build_id == suspect.build_id;
    suspect.binary = matches ? Binary::verified : Binary::mismatch;
    if (!matches) suspect.verdict.objection = "its build id differs";
  } else if (!module.image->identity().has_instructions) {
    suspect.binary = Binary::missing;
    suspect.failure = fmt::format("{}: debug info alone, with no code to check the trace against",
                                  module.sources.front().first.native());
  } else {
    suspect.verdict = examine(*module.image, crash, suspect.sightings);
    const bool was_checked = std::ranges::any_of(
        suspect.sightings, [](const Sighting& sighting) { return sighting.offset.has_value(); });
    if (was_checked) suspect.binary = Binary::consistent;
    if (!suspect.verdict.objection.empty()) suspect.binary = Binary::mismatch;
    if (!module.image->is_sound()) {
      suspect.binary = Binary::missing;
      suspect.failure = module.image->damage();
    }
  }
}

/// An exact pc alone fits almost any binary. That isn't enough for one that was merely guessed, or
/// beside a refuted one: files in one folder tend to be replaced together.
void doubt_unsupported(std::vector<Suspect>& suspects, const ModuleCache& modules) {
  std::map<Path, std::string_view> refuted;
  for (const Suspect& suspect : suspects) {
    if (suspect.binary == Binary::mismatch) refuted.emplace(suspect.module->folder, suspect.name);
  }
  for (Suspect& suspect : suspects) {
    if (suspect.binary != Binary::consistent || suspect.verdict.support > 0) continue;
    if (modules.is_guess(suspect.name, *suspect.module)) {
      suspect.binary = Binary::missing;
      continue;
    }
    const auto neighbour = refuted.find(suspect.module->folder);
    if (neighbour == refuted.end()) continue;
    suspect.binary = Binary::mismatch;
    suspect.verdict.objection =
        fmt::format("{} beside it isn't, and no frame speaks for it", file_name(neighbour->second));
  }
}

bool needs_another_build(const Suspect& suspect) {
  return suspect.build_id.empty() &&
         (suspect.binary == Binary::missing || suspect.binary == Binary::mismatch);
}

/// The same frames, with `module` in place of the file, and nothing known yet.
Suspect retrial(const Suspect& suspect, std::shared_ptr<const Module> module) {
  Suspect other{.name = suspect.name, .module = std::move(module)};
  for (const Sighting& seen : suspect.sightings) {
    other.sightings.push_back({seen.frame, seen.stack, seen.index, seen.is_outermost});
  }
  return other;
}

/// Returns whether there were stored builds to ask, in which case the verdicts may be outdated.
bool mark_stored_trampolines(const std::vector<Suspect>& suspects, ModuleCache& modules,
                             const Stacks& stacks) {
  bool asked = false;
  for (const Suspect& suspect : suspects) {
    if (!needs_another_build(suspect)) continue;
    for (const auto& module : modules.namesakes(suspect.name)) {
      if (!module->image) continue;
      Suspect other = retrial(suspect, module);
      mark_trampolines(*module->image, other.sightings, stacks);
      asked = true;
    }
  }
  return asked;
}

bool lies_in_code(const Suspect& suspect) {
  return std::ranges::all_of(suspect.sightings, [&](const Sighting& sighting) {
    return !sighting.offset || suspect.module->image->is_code(*sighting.offset);
  });
}

/// Where a module's file is gone or refuted, takes the one stored build of that name that fits.
void try_stored_builds(std::vector<Suspect>& suspects, const Crash& crash, ModuleCache& modules) {
  std::vector<std::pair<Suspect*, Suspect>> sole_fits;
  bool lacks_a_build = false;
  for (Suspect& suspect : suspects) {
    if (!needs_another_build(suspect)) continue;
    std::optional<Suspect> fit;
    std::optional<Suspect> misfit;
    for (const auto& module : modules.namesakes(suspect.name)) {
      Suspect other = retrial(suspect, module);
      judge(other, crash);
      // A damaged index refutes nothing, so the build that it stands for may be the one.
      const bool is_unreadable =
          !module->failure.empty() || (module->image && !module->image->is_sound());
      suspect.stored_fits += other.is_trusted() || is_unreadable ? 1 : 0;
      if (other.is_trusted() || is_unreadable) {
        fit = std::move(other);
      } else if (other.binary == Binary::mismatch) {
        misfit = std::move(other);
      }
    }
    lacks_a_build |= !fit && (misfit || suspect.binary == Binary::mismatch);
    if (suspect.stored_fits == 1) sole_fits.emplace_back(&suspect, std::move(*fit));
    if (!fit && misfit && suspect.binary == Binary::missing) suspect = std::move(*misfit);
  }
  for (auto& [suspect, fit] : sole_fits) {
    // With an exact pc alone to go by, nothing else may hint at a build that isn't stored.
    const Image* file = suspect->module->image.get();
    const bool is_doubted =
        fit.is_trusted() && fit.verdict.support == 0 &&
        (lacks_a_build || !lies_in_code(fit) ||
         (file != nullptr && file->identity().build_id == fit.module->image->identity().build_id));
    if (!is_doubted) *suspect = std::move(fit);
  }
}

}  // namespace

std::shared_ptr<const Module> find_module(const Crash& crash, const Frame& frame,
                                          ModuleCache& modules) {
  auto module = modules.find(frame.module, frame.build_id);
  const Path folder = Path(crash.event.source).parent_path();
  if (module->image || !module->failure.empty() || frame.module.empty() ||
      frame.module.starts_with('/') || folder.empty())
    return module;
  // A job's log tends to lie in the folder that it ran in.
  auto beside = modules.find((folder / frame.module).lexically_normal(), frame.build_id);
  return beside->image ? beside : module;
}

std::vector<Suspect> judge_modules(Crash& crash, ModuleCache& modules) {
  const Stacks stacks = stacks_of(crash);
  std::vector<Suspect> suspects = gather(crash, stacks, modules);
  // A trampoline is a few bytes of a library. Hitting it is no accident, unless a build id says so.
  for (Suspect& suspect : suspects) {
    const Image* image = suspect.module->image.get();
    if (image == nullptr) continue;
    if (!suspect.build_id.empty() && suspect.build_id != image->identity().build_id) continue;
    mark_trampolines(*image, suspect.sightings, stacks);
  }
  for (Suspect& suspect : suspects) judge(suspect, crash);
  if (mark_stored_trampolines(suspects, modules, stacks)) {
    for (Suspect& suspect : suspects) judge(suspect, crash);
  }
  doubt_unsupported(suspects, modules);
  try_stored_builds(suspects, crash, modules);
  for (const Suspect& suspect : suspects) {
    if (suspect.is_trusted()) unmark_false_trampolines(suspect, stacks);
  }
  return suspects;
}

}  // namespace crashfold
