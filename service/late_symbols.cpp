#include "service/late_symbols.h"

#include <algorithm>
#include <set>

#include "proto/text.h"

namespace crashfold {
namespace {

template <typename AnyCrash>
auto frames_of(AnyCrash& crash) {
  std::vector<decltype(crash.frames.data())> frames;
  for_each_frame(crash, [&](auto& frame) { frames.push_back(&frame); });
  return frames;
}

int knowledge(const Frame& frame) { return frame.line > 0 ? 2 : frame.function.empty() ? 0 : 1; }

/// The crash as received, plus which builds it was found to be from: those binaries may be gone by
/// now, and a debug file alone can't be checked against a trace.
Crash starting_point(const Sample& sample) {
  Crash crash = sample.received;
  crash.text.clear();
  const auto frames = frames_of(crash);
  const auto earlier = frames_of(sample.symbolized);
  for (size_t i = 0; i < frames.size(); ++i) {
    frames[i]->pc = earlier[i]->pc;
    if (earlier[i]->binary != Binary::consistent) continue;
    frames[i]->build_id = earlier[i]->build_id;
    frames[i]->offset = earlier[i]->offset;
  }
  return crash;
}

/// Takes the modules of `fresh` that know more than they did. Returns whether there was one.
bool take_improvements(Crash& stored, const Crash& fresh) {
  const auto frames = frames_of(stored);
  const auto fresh_frames = frames_of(fresh);
  std::set<std::string_view> improved;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (knowledge(*fresh_frames[i]) > knowledge(*frames[i]))
      improved.insert(fresh_frames[i]->module);
  }
  for (size_t i = 0; i < frames.size(); ++i) {
    frames[i]->pc = fresh_frames[i]->pc;
    if (!improved.contains(frames[i]->module)) continue;
    const bool was_consistent = frames[i]->binary == Binary::consistent;
    *frames[i] = *fresh_frames[i];
    if (was_consistent) frames[i]->binary = Binary::consistent;
  }
  for (const std::string_view module : improved) {
    std::erase_if(stored.warnings, [&](const std::string& warning) {
      return !module.empty() && contains(warning, std::string(file_name(module)) + ':');
    });
  }
  return !improved.empty();
}

}  // namespace

Moves apply_late_symbols(Client& client, const SymbolPaths& paths,
                         std::vector<std::string> build_ids, std::vector<std::string> modules) {
  Symbolizer symbolizer(paths);
  FindStacks find{.build_ids = std::move(build_ids), .modules = std::move(modules)};
  Moves moves;
  for (StoredStacks page; !(page = client.ask(find)).stacks.empty();) {
    find.after = page.stacks.back().id;
    ImproveStacks improve;
    for (StoredStack& stack : page.stacks) {
      // Any program that may submit can store two forms that don't belong together.
      if (frames_of(stack.received).size() != frames_of(stack.symbolized).size()) continue;
      Crash fresh = starting_point(stack);
      symbolizer.symbolize({&fresh, 1});
      if (!take_improvements(stack.symbolized, fresh)) continue;
      stack.received = {};
      improve.stacks.push_back(std::move(stack));
    }
    if (!improve.stacks.empty()) moves.add(client.ask(improve));
  }
  return moves;
}

}  // namespace crashfold
