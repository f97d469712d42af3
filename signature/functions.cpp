#include "signature/functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "proto/text.h"
#include "signature/helpers.h"
#include "signature/normalize.h"

namespace crashfold {
namespace {

constexpr size_t kDeepestHandler = 24;
constexpr size_t kLambdaCallers = 6;

/// The top package of an installed Python file. Cython leaves only the path below that, or less,
/// but it qualifies its functions.
std::string package_of(const Frame& frame) {
  static const Pattern installed(R"(.*(?:site|dist)-packages[/\\](?:[^/\\]*\.egg[/\\])?(\w+))");
  static const Pattern compiled(R"(\.(?:pyx|pxi|pxd)$)");
  if (const Match found = installed.search(frame.file)) return std::string(found[1]);
  if (!compiled.occurs_in(frame.file)) return "";
  return frame.function.substr(0, contains(frame.function, ".") ? frame.function.find('.') : 0);
}

void name_function(Function& function) {
  const Frame& frame = *function.frame;
  std::string& name = function.verdict.name;
  if (function.is_script()) {
    // Scripts have no qualified names, and every other file has a `run`.
    const std::string_view file =
        file_name(std::string_view(frame.file).substr(0, frame.file.find('?')));
    name = fmt::format("{}:{}", file.empty() ? "<native>" : file,
                       frame.name.empty() ? "<anonymous>" : normalize_function(frame.name));
    function.is_named = true;
  } else if (!function.place->function.empty()) {
    name = normalize_function(function.place->name);
    function.is_named = true;
  } else if (!function.module.empty() && frame.offset) {
    name = fmt::format("{}+{:#x}", function.module, *frame.offset);
  } else if (!function.module.empty() && frame.address) {
    // Randomized loading leaves the address within its page as it was.
    name = fmt::format("{}+0x???{:03x}", function.module, *frame.address & 0xfff);
  }
}

/// gdb names GCC's lambdas `operator()`, and a lambda that is inlined into `std::function`'s
/// invoker has no frame at all. Their callers' template arguments still say whose they are.
void name_lambdas(std::span<Function> functions) {
  for (size_t i = 0; i < functions.size(); ++i) {
    std::string& name = functions[i].verdict.name;
    const bool is_invoker = name.starts_with("std::") && name.ends_with("::_M_invoke") &&
                            (i == 0 || functions[i - 1].frame != functions[i].frame);
    if (name != "operator()" && !name.starts_with("<lambda") && !is_invoker) continue;
    for (size_t j = i; j < std::min(functions.size(), i + (is_invoker ? 1 : kLambdaCallers)); ++j) {
      const std::string owner = lambda_owner_in(functions[j].place->function);
      if (owner.empty()) continue;
      name = normalize_function(owner);
      break;
    }
  }
}

Role role_of(const Function& function) {
  if (function.verdict.name.empty()) return Role::unknown;
  if (function.rule == nullptr) return Role::own;
  switch (function.rule->action) {
    case Rule::Action::skip:
    case Rule::Action::library:
      return Role::runtime;
    case Rule::Action::helper:
      return Role::helper;
    case Rule::Action::handler:
      return Role::handler;
    default:
      return Role::own;
  }
}

/// Plumbing has static functions, which a stripped library can't name. Only their place tells them
/// from a crash in that library itself.
void cut_nameless_plumbing(std::span<Function> functions) {
  std::int64_t expected = 0;
  const Function* named = nullptr;
  for (Function& function : functions) {
    if (function.is_named) {
      named = &function;
      expected = function.rule == nullptr ? 0 : function.rule->nameless_callers;
    } else if (expected > 0 && (function.module == named->module || named->module.empty()) &&
               function.frame->pc != Pc::interrupted) {
      --expected;
      function.verdict.role = named->verdict.role;
      function.verdict.rule = named->verdict.rule;
      function.verdict.origin = named->verdict.origin;
      if (named->has_action(Rule::Action::skip)) function.rule = named->rule;
    } else {
      expected = 0;
    }
  }
}

/// A learnt rule knows a handler only by its name, which another program may give to anything. It
/// is for traces that hide the signal, so it yields to one that shows it.
void reinstate_namesakes_of_handlers(std::span<Function> functions) {
  const auto is_called_by_kernel = [&](const Function& function) {
    return &function != &functions.back() && (&function + 1)->frame->pc == Pc::trampoline;
  };
  bool is_past_signal = false;
  for (Function& function : functions) {
    is_past_signal |= function.frame->pc == Pc::interrupted || function.frame->pc == Pc::trampoline;
    if (function.verdict.role == Role::handler && function.verdict.origin.starts_with(kLearnt) &&
        is_past_signal && !is_called_by_kernel(function)) {
      function.verdict = {.frame = function.verdict.frame, .name = function.verdict.name};
    }
  }
}

/// How many functions came after the crash. A handler that raises the signal again is interrupted
/// in turn; but a crash inside the handler of some other signal is that handler's own.
size_t handler_depth(std::span<const Function> functions) {
  size_t depth = 0;
  bool is_raising = true;
  for (size_t i = 0; i < functions.size() && i < depth + kDeepestHandler; ++i) {
    const Function& function = functions[i];
    const Pc pc = function.frame->pc;
    if (function.verdict.role == Role::handler || (pc == Pc::trampoline && is_raising)) {
      depth = i + 1;
      is_raising = pc != Pc::trampoline;
    } else if (pc == Pc::interrupted && (i == 0 || functions[i - 1].frame != function.frame) &&
               is_raising) {
      depth = i;
      is_raising = false;
    }
    const bool is_at_top =
        std::ranges::none_of(functions.subspan(depth, i + 1 - depth),
                             [](auto& f) { return f.verdict.role == Role::own; });
    is_raising |= is_at_top && function.rule != nullptr && function.rule->kind == "abort";
  }
  return depth;
}

}  // namespace

bool Function::is_closure() const {
  return contains(place->name, "operator()") || contains(place->name, "lambda") ||
         contains(place->name, "$_") || place->name.ends_with("_FUN") ||
         place->name.ends_with("_M_invoke");
}

Subject Function::subject(const Crash& crash) const {
  return {is_named ? std::string_view(verdict.name) : "",
          module,
          place->file,
          crash.format,
          frame->language,
          crash.unwinder,
          crash.event.project};
}

std::vector<Function> judge_functions(std::span<const Frame> frames, const Crash& crash,
                                      const Rules& rules) {
  std::vector<Function> functions;
  for (std::uint32_t index = 0; const Frame& frame : frames) {
    const auto add = [&](const Place& place) {
      functions.push_back({&frame, &place, normalize_module(frame.module)});
      functions.back().verdict.frame = index;
      // Some printers name no module, but only glibc has these aliases.
      if (frame.module.empty() && place.name.starts_with("__GI_"))
        functions.back().module = "libc.so";
      if (frame.language == Language::python) functions.back().module = package_of(frame);
      name_function(functions.back());
    };
    std::ranges::for_each(frame.inlined, add);
    add(frame);
    ++index;
  }
  name_lambdas(functions);
  for (Function& function : functions) {
    function.rule = rules.first_match(function.subject(crash));
    function.verdict.role = role_of(function);
    if (function.rule == nullptr) continue;
    function.verdict.rule = function.rule->name;
    function.verdict.origin = function.rule->origin;
  }
  cut_nameless_plumbing(functions);
  reinstate_namesakes_of_handlers(functions);
  for (Function& function : std::span(functions).first(handler_depth(functions))) {
    if (function.verdict.role == Role::handler) continue;
    function.judge(Role::handler, "above the interrupted frame");
  }
  mark_fail_helpers(crash, functions);
  return functions;
}

}  // namespace crashfold
