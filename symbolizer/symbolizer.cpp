#include "symbolizer/symbolizer.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "proto/text.h"
#include "symbolizer/control_flow.h"
#include "symbolizer/demangle.h"
#include "symbolizer/names.h"
#include "symbolizer/package.h"
#include "symbolizer/suspects.h"

namespace crashfold {
namespace {

std::string normal_path(std::string_view path) {
  const bool is_normal = !contains(path, "./") && !contains(path, "//");
  if (is_normal || contains(path, "://")) return std::string(path);
  return Path(path).lexically_normal().native();
}

Place place_of(const Location& location) {
  Place place{
      .file = normal_path(location.file), .line = location.line, .noreturn = location.noreturn};
  name_after(place, location.function);
  return place;
}

/// Names a frame from what was printed.
void name_as_printed(Frame& frame) {
  if (frame.name.empty() && !frame.symbol.empty()) {
    name_after(frame, frame.symbol);
    frame.file = normal_path(frame.file);
    const bool was_demangled = frame.symbol.find_first_of("(:< ") != std::string::npos;
    if (was_demangled) frame.symbol.clear();
  }
  if (frame.name.empty() && !frame.module.empty() && frame.offset) {
    frame.name = fmt::format("{}+{:#x}", file_name(frame.module), *frame.offset);
  }
}

/// Adds what a trusted binary knows. Returns why there is no line, should there be none.
Unresolved add_debug_info(const Image& image, const Sighting& sighting) {
  Frame& frame = *sighting.frame;
  frame.offset = sighting.offset;
  // A return address points past its call, which may be the next function's first byte.
  const bool steps_back = frame.pc == Pc::returned && !sighting.is_exact;
  const Address address = *sighting.offset - (steps_back ? 1 : 0);
  if (!image.is_code(address)) return Unresolved::outside_code;
  const InlineChain chain = image.lookup(address);
  if (frame.symbol.empty()) frame.symbol = sighting.symbol;
  if (chain.empty()) return Unresolved::no_debug_info;

  Place outermost = place_of(chain.back());
  if (frame.symbol.empty() && is_mangled(chain.back().function)) {
    frame.symbol = chain.back().function;
  }
  // A symbol table may only have another alias of the name that was printed.
  const bool has_better_name = frame.function.empty() || !outermost.file.empty();
  if (!outermost.name.empty() && has_better_name) {
    frame.function = std::move(outermost.function);
    frame.name = std::move(outermost.name);
  }
  frame.noreturn = outermost.noreturn;
  if (outermost.line != 0 || (frame.line == 0 && !outermost.file.empty())) {
    frame.file = std::move(outermost.file);
    frame.line = outermost.line;
  }
  // The unwinder has left an inlined call's variables in its place.
  std::vector<Place> before = std::exchange(frame.inlined, {});
  std::ranges::transform(chain.begin(), chain.end() - 1, back_inserter(frame.inlined), place_of);
  for (size_t i = 0; before.size() == frame.inlined.size() && i < before.size(); ++i)
    frame.inlined[i].variables = std::move(before[i].variables);
  return Unresolved::no_debug_info;
}

/// Printers that read debug info themselves give each inlined function a frame, at one address.
bool is_printed_inline(const Suspect& suspect, size_t at) {
  const Sighting& here = suspect.sightings[at];
  const auto is_twin = [&](size_t other) {
    if (other >= suspect.sightings.size()) return false;
    const Sighting& there = suspect.sightings[other];
    return there.stack == here.stack && there.offset == here.offset &&
           there.frame->name != here.frame->name;
  };
  return here.frame->line != 0 && (is_twin(at - 1) || is_twin(at + 1));
}

void complete_frames(const Suspect& suspect) {
  std::vector<bool> is_complete;
  is_complete.reserve(suspect.sightings.size());
  for (size_t at = 0; at < suspect.sightings.size(); ++at) {
    is_complete.push_back(is_printed_inline(suspect, at));
  }
  for (size_t at = 0; at < suspect.sightings.size(); ++at) {
    const Sighting& sighting = suspect.sightings[at];
    Frame& frame = *sighting.frame;
    frame.binary = suspect.binary;
    Unresolved reason = Unresolved::no_debug_info;
    if (suspect.binary == Binary::missing) {
      reason = suspect.failure.empty() ? Unresolved::binary_missing : Unresolved::binary_unreadable;
    } else if (suspect.binary == Binary::mismatch) {
      reason = Unresolved::binary_mismatch;
    } else if (suspect.is_trusted()) {
      const Image& image = *suspect.module->image;
      frame.build_id = image.identity().build_id;
      if (sighting.offset && !is_complete[at]) reason = add_debug_info(image, sighting);
    }
    std::erase_if(frame.inlined, [](const Place& place) {
      return place.name.empty() && place.line == 0 && !place.variables.empty();
    });
    frame.unresolved = frame.line == 0 ? reason : Unresolved::none;
  }
}

/// Debug info marks only the functions that were declared so.
void find_dead_ends(const Suspect& suspect, const Crash& crash) {
  constexpr size_t kDeepestHelper = 12;
  if (!suspect.is_trusted() || (!crash.signal.empty() && crash.signal != "SIGABRT")) return;
  for (size_t at = 0; at < suspect.sightings.size(); ++at) {
    const Sighting& sighting = suspect.sightings[at];
    Frame& frame = *sighting.frame;
    if (sighting.stack != 0 || sighting.index >= kDeepestHelper) return;
    if (frame.noreturn || !sighting.offset || sighting.is_exact || frame.pc != Pc::returned)
      continue;
    const bool has_caller =
        at + 1 < suspect.sightings.size() && suspect.sightings[at + 1].index == sighting.index + 1;
    frame.noreturn = never_returns(*suspect.module->image, *sighting.offset,
                                   has_caller ? suspect.sightings[at + 1].offset : std::nullopt);
  }
}

/// A rebuild that only moves lines, or leaves these few frames as they were, refutes nothing.
bool may_be_rebuilt(const Suspect& suspect, const Crash& crash) {
  constexpr int kEnoughSupport = 3;
  if (suspect.binary != Binary::consistent || suspect.verdict.support >= kEnoughSupport ||
      suspect.module->folder.empty() || !crash.event.time)
    return false;
  std::error_code failed;
  const auto written =
      std::filesystem::last_write_time(suspect.module->sources.front().first, failed);
  return !failed &&
         std::chrono::file_clock::to_sys(written) > *crash.event.time + std::chrono::seconds(2);
}

std::string warning_about(const Suspect& suspect, const Crash& crash) {
  constexpr std::string_view kNameBuild = "Add the right build with: crashfold symbols add DIR";
  constexpr std::string_view kNameDebug = "Add a good copy with: crashfold symbols add FILE";
  const std::string_view name = suspect.name.empty() ? suspect.build_id : file_name(suspect.name);
  if (suspect.stored_fits > 1) {
    return fmt::format(
        "{0}: {1} stored builds fit this trace, so its lines are left out. Point to the one that "
        "crashed with --map or --exe, or drop the others with: crashfold symbols remove BUILD",
        name, suspect.stored_fits);
  }
  if (suspect.binary == Binary::mismatch) {
    return fmt::format("{}: not the build that crashed ({}), so its lines are left out. {}", name,
                       suspect.verdict.objection, kNameBuild);
  }
  if (!suspect.failure.empty()) {
    return fmt::format("{}, so its lines are left out. {}", suspect.failure, kNameBuild);
  }
  const std::string damage = suspect.is_trusted() ? suspect.module->image->damage() : "";
  if (!damage.empty()) {
    return fmt::format("{}: unreadable debug info ({}), so names and lines may be missing. {}",
                       name, damage, kNameDebug);
  }
  if (const std::string& skipped = suspect.module->skipped_debug_file; !skipped.empty()) {
    return fmt::format("{}: its debug file can't be used ({}), so its lines are left out. {}", name,
                       skipped, kNameDebug);
  }
  if (may_be_rebuilt(suspect, crash)) {
    return fmt::format(
        "{}: newer than the crash, and few frames vouch for it. If it was rebuilt, its lines may "
        "be wrong",
        name);
  }
  return {};
}

/// The handler sends an exception's type as the symbol of its type name.
void demangle_type(std::string& type) {
  if (!type.starts_with("_ZTS")) return;
  const std::string demangled = demangle(type).value_or("");
  if (std::string_view name = demangled; consume(name, "typeinfo name for ")) type = name;
}

bool is_bare_address(const Frame& frame) { return !has_module(frame) && frame.address; }

/// An executable that isn't PIE lies where it was linked, so it may own addresses that were
/// printed with no module. Puts its name on those in its code, and returns them.
std::vector<Frame*> claim_bare_addresses(Crash& crash, const std::string& exe,
                                         ModuleCache& modules) {
  std::vector<Frame*> claimed;
  for_each_frame(crash, [&](Frame& frame) {
    if (exe.empty() || !is_bare_address(frame)) return;
    const auto image = modules.find(exe, "")->image;
    if (!image || image->identity().is_pie || !image->is_code(*frame.address)) return;
    frame.module = exe;
    claimed.push_back(&frame);
  });
  return claimed;
}

void symbolize_one(Crash& crash, const std::string& exe, ModuleCache& modules) {
  demangle_type(crash.exception);
  const std::vector<Frame*> claimed = claim_bare_addresses(crash, exe, modules);
  const std::vector<Suspect> suspects = judge_modules(crash, modules);
  for (const std::span<Frame> stack : stacks_of(crash)) {
    for (Frame& frame : stack) {
      name_as_printed(frame);
      if (!has_module(frame) && frame.line == 0) frame.unresolved = Unresolved::no_module;
    }
  }
  for (const Suspect& suspect : suspects) {
    complete_frames(suspect);
    find_dead_ends(suspect, crash);
    const auto module = std::ranges::find(crash.modules, suspect.name, &LoadedModule::path);
    if (module != crash.modules.end() && suspect.binary == Binary::verified)
      module->package = package_of(suspect.name);
    std::string warning = warning_about(suspect, crash);
    if (!warning.empty() && std::ranges::count(crash.warnings, warning) == 0) {
      crash.warnings.push_back(std::move(warning));
    }
  }
  for (Frame* frame : claimed) {
    if (frame->binary != Binary::consistent) frame->module.clear();
  }
}

}  // namespace

Symbolizer::Symbolizer(SymbolPaths paths)
    : exe_(paths.exe), modules_(std::make_unique<ModuleCache>(std::move(paths))) {}

Symbolizer::~Symbolizer() = default;

void Symbolizer::use_files(SharedFiles files) { modules_->use_files(std::move(files)); }

void Symbolizer::symbolize(std::span<Crash> crashes) {
  modules_->refresh();
  for (Crash& crash : crashes) symbolize_one(crash, exe_, *modules_);
}

std::uint64_t Symbolizer::fingerprint(const Crash& crash) const {
  modules_->refresh();
  std::uint64_t hash = 0;
  const auto add = [&](const Module& module) {
    for (const auto& [path, stamp] : module.sources) {
      if (stamp != 0) hash = XXH3_64bits_withSeed(&stamp, sizeof stamp, hash);
    }
  };
  for (const std::span<const Frame> stack : stacks_of(crash)) {
    for (const Frame& frame : stack) {
      const bool may_be_exe = !exe_.empty() && is_bare_address(frame);
      if (!has_module(frame) && !may_be_exe) continue;
      const auto module =
          may_be_exe ? modules_->find(exe_, frame.build_id) : find_module(crash, frame, *modules_);
      if (module->is_passed) hash = ~hash;
      add(*module);
      if (!frame.build_id.empty()) continue;
      for (const auto& namesake : modules_->namesakes(frame.module)) add(*namesake);
    }
  }
  return hash;
}

}  // namespace crashfold
