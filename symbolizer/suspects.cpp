#include "symbolizer/suspects.h"

#include <fmt/core.h>

#include <algorithm>

#include "proto/text.h"

namespace crashfold {
namespace {

using Stacks = std::vector<std::span<Frame>>;

std::vector<Suspect> gather(const Stacks& stacks, ModuleCache& modules) {
  std::vector<Suspect> suspects;
  std::map<std::pair<std::string_view, std::string_view>, size_t> numbers;
  for (size_t stack = 0; stack < stacks.size(); ++stack) {
    for (size_t index = 0; index < stacks[stack].size(); ++index) {
      Frame& frame = stacks[stack][index];
      if (!has_module(frame)) continue;
      const auto [at, is_new] =
          numbers.try_emplace({frame.module, frame.build_id}, suspects.size());
      if (is_new) {
        suspects.push_back(
            {frame.module, frame.build_id, modules.find(frame.module, frame.build_id)});
      }
      suspects[at->second].sightings.push_back(
          {&frame, stack, index, index + 1 == stacks[stack].size()});
    }
  }
  return suspects;
}

/// The frame after a trampoline is exact, and must not be held to follow a call in its own module.
void mark_trampolines(const Suspect& suspect, const Stacks& stacks) {
  for (const Sighting& sighting : suspect.sightings) {
    if (!sighting.offset || sighting.frame->pc == Pc::interrupted) continue;
    if (!suspect.module->image->is_trampoline(*sighting.offset)) continue;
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
    if (suspect.binary != Binary::consistent || suspect.verdict.is_supported) continue;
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

}  // namespace

std::vector<Suspect> judge_modules(Crash& crash, ModuleCache& modules) {
  const Stacks stacks = stacks_of(crash);
  std::vector<Suspect> suspects = gather(stacks, modules);
  // A trampoline is a few bytes of a library. Hitting it is no accident, unless a build id says so.
  for (Suspect& suspect : suspects) {
    const Image* image = suspect.module->image.get();
    if (image == nullptr) continue;
    if (!suspect.build_id.empty() && suspect.build_id != image->identity().build_id) continue;
    place(*image, suspect.sightings);
    mark_trampolines(suspect, stacks);
  }
  for (Suspect& suspect : suspects) judge(suspect, crash);
  doubt_unsupported(suspects, modules);
  for (const Suspect& suspect : suspects) {
    if (suspect.is_trusted()) unmark_false_trampolines(suspect, stacks);
  }
  return suspects;
}

}  // namespace crashfold
