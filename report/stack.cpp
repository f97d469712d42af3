#include "report/stack.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "proto/pattern.h"
#include "proto/text.h"
#include "report/table.h"

namespace crashfold::report {
namespace {

constexpr size_t kLongestCycle = 12;
constexpr size_t kFewestRepeated = 3;
constexpr size_t kMaxNamedModules = 3;

struct Function {
  size_t index;  ///< Of its frame.
  const Frame* frame;
  const Place* place;
  Role role;

  [[nodiscard]] bool is_plumbing() const { return role == Role::handler || role == Role::runtime; }
  [[nodiscard]] std::string name() const {
    // Fortran's compilers join a module's name to its procedure's.
    static const Pattern fortran(R"(^(?:__(\w+)_MOD_(\w+)|([a-z]\w*?)_mp_([a-z]\w*)_)$)");
    if (!place->name.empty()) return fortran.replace(place->name, R"(\1\3::\2\4)");
    return frame->address ? fmt::format("{:#x}", *frame->address) : "??";
  }
  bool operator==(const Function& other) const {
    return role != Role::culprit && *place == *other.place &&
           frame->offset == other.frame->offset && name() == other.name();
  }
};
using Functions = std::span<const Function>;

std::vector<Function> functions_of(const Crash& crash, const std::vector<Verdict>& verdicts) {
  std::vector<Function> functions;
  for (size_t index = 0; index < crash.frames.size(); ++index) {
    const Frame& frame = crash.frames[index];
    const auto add = [&](const Place& place) {
      const size_t at = functions.size();
      functions.push_back(
          {index, &frame, &place, at < verdicts.size() ? verdicts[at].role : Role::own});
    };
    std::ranges::for_each(frame.inlined, add);
    add(frame);
  }
  return functions;
}

Row function_row(const Function& function, const Style& style) {
  const Frame& frame = *function.frame;
  const bool is_culprit = function.role == Role::culprit;
  const Tone tone = is_culprit ? Tone::alert : function.role == Role::own ? Tone::plain : Tone::dim;
  std::string name = function.name();
  std::string where =
      style.is_narrow() ? short_location(*function.place) : location(*function.place);
  if (const auto module = file_name(frame.module); where.empty() && !name.starts_with(module)) {
    where = module;
  }
  if (function.place != &frame) name += " (inlined)";
  if (frame.uncertain) name += " (maybe another trace's)";
  return {{fmt::format("{} {:>2}", is_culprit ? '>' : ' ', function.index),
           is_culprit ? tone : Tone::dim},
          {name, tone},
          {where, is_culprit                     ? Tone::strong
                  : function.place->file.empty() ? Tone::dim
                                                 : tone}};
}

void add_function(const Function& function, const Style& style, std::vector<Row>& rows) {
  rows.push_back(function_row(function, style));
  for (const Variable& variable : function.place->variables) {
    const bool is_known = variable.reason.empty();
    rows.push_back({{""},
                    {"    " + variable.name, Tone::dim},
                    {is_known ? "= " + variable.value : '<' + variable.reason + '>',
                     is_known ? Tone::plain : Tone::dim}});
  }
}

Row folded_row(const std::string& text) { return {{"…", Tone::dim}, {text, Tone::dim}}; }

Row plumbing_row(Functions run, const Style& style) {
  const std::string frames = counted(std::ssize(run), "frame", "frames");
  if (run.front().role == Role::handler) return folded_row(frames + " of the crash handler");
  if (run.size() == 1) return function_row(run.front(), style);
  // The outermost is what the program called, or what started it.
  return folded_row(fmt::format("{} of the runtime, under {}", frames, run.back().name()));
}

/// How many functions from `at` on repeat those just before it, in whole cycles.
size_t repeated(Functions functions, size_t at) {
  for (size_t period = 1; period <= std::min(at, kLongestCycle); ++period) {
    size_t end = at;
    while (end < functions.size() && functions[end] == functions[end - period]) ++end;
    if (const size_t size = (end - at) / period * period; size >= kFewestRepeated) return size;
  }
  return 0;
}

std::vector<Row> folded_rows(Functions functions, const Style& style) {
  std::vector<Row> rows;
  for (size_t at = 0; at < functions.size();) {
    size_t size = 1;
    if (functions[at].is_plumbing()) {
      while (at + size < functions.size() && functions[at + size].role == functions[at].role)
        ++size;
      rows.push_back(plumbing_row(functions.subspan(at, size), style));
    } else if (const size_t repeats = repeated(functions, at); repeats > 0) {
      size = repeats;
      rows.push_back(folded_row(fmt::format("{} more frames of this recursion", size)));
    } else {
      add_function(functions[at], style, rows);
    }
    at += size;
  }
  return rows;
}

bool is_distributions(std::string_view module) {
  static const Pattern system("^(?:/usr)?/(?:lib(?:64|exec)?|s?bin)/");
  return system.occurs_in(module);
}

/// What follows "No lines for MODULES: ". Empty where nothing can be done.
std::string_view advice_for(const Frame& frame) {
  const bool is_program = !contains(file_name(frame.module), ".so");
  switch (frame.unresolved) {
    case Unresolved::binary_missing:
      return is_program && !frame.module.starts_with('/')
                 ? "not found here or beside the log. Name it with --exe FILE, or add it with: "
                   "crashfold symbols add FILE"
                 : "not found here. Add the binaries with: crashfold symbols add DIR";
    case Unresolved::binary_unreadable:
      return "the file can't be read as ELF. Add a good copy with: crashfold symbols add FILE";
    case Unresolved::binary_mismatch:
      return "the file here is not the build that crashed. Add that build with: crashfold symbols "
             "add DIR";
    case Unresolved::no_debug_info:
      return is_distributions(frame.module)
                 ? "no debug info. Install your distribution's debug package for it "
                   "(PACKAGE-dbgsym or PACKAGE-debuginfo), or name its debuginfod server in "
                   "DEBUGINFOD_URLS"
                 : "no debug info. Build with -g, or add the debug files with: crashfold symbols "
                   "add DIR";
    case Unresolved::outside_code:
      return "the addresses lie outside its code, so the stack may be damaged.";
    default:
      return "";
  }
}

}  // namespace

std::string stack_text(const Crash& crash, const std::vector<Verdict>& verdicts, Frames frames,
                       const Style& style) {
  const std::vector<Function> functions = functions_of(crash, verdicts);
  std::vector<Row> rows;
  // With nothing but plumbing, folding would leave nothing to read.
  if (frames == Frames::all || (std::ranges::all_of(functions, &Function::is_plumbing) &&
                                std::ranges::none_of(crash.other_stacks, &Stack::is_call_path))) {
    for (const Function& function : functions) add_function(function, style, rows);
  } else {
    rows = folded_rows(functions, style);
  }
  return table({{.align_right = true}, {.cut = Cut::end}, {.cut = Cut::start}}, rows, style);
}

std::vector<std::string> stack_notes(const Crash& crash, const std::vector<Verdict>& verdicts,
                                     const Quote& quote) {
  std::map<std::pair<Unresolved, std::string_view>, std::vector<std::string>> modules;
  for (const Function& function : functions_of(crash, verdicts)) {
    const Frame& frame = *function.frame;
    if (function.is_plumbing() || frame.module.empty() || frame.line > 0) continue;
    std::vector<std::string>& names = modules[{frame.unresolved, advice_for(frame)}];
    const std::string name = quote(file_name(frame.module));
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  std::vector<std::string> notes;
  for (auto& [reason, names] : modules) {
    const std::string_view advice = reason.second;
    if (advice.empty()) continue;
    const size_t more = names.size() - std::min(names.size(), kMaxNamedModules);
    names.resize(names.size() - more);
    notes.push_back(fmt::format("No lines for {}{}: {}", fmt::join(names, ", "),
                                more == 0 ? "" : fmt::format(" and {} more", more), advice));
  }
  if (ends_at_signal(crash)) {
    notes.emplace_back(
        "These are only the crash handler's frames: it couldn't unwind past the signal. "
        "To get the program's, run it with: crashfold run -- COMMAND");
  }
  if (crash.head_missing) notes.emplace_back("The trace's first frames are missing.");
  if (crash.tail_missing) notes.emplace_back("The trace is cut off: its last frames are missing.");
  return notes;
}

}  // namespace crashfold::report
