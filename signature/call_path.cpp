#include "signature/call_path.h"

#include <algorithm>
#include <iterator>

namespace crashfold {
namespace {

bool has_caller_stack(const Crash& crash) {
  return std::ranges::count(crash.other_stacks, StackRole::caller, &Stack::role) > 0;
}

/// An outer exception's stack goes through the function that caught the inner one.
void mark_detour(const Function& catcher, std::span<Function> outer) {
  const auto same = std::ranges::find_if(outer, [&](const Function& function) {
    return function.place->name == catcher.place->name &&
           function.place->file == catcher.place->file;
  });
  if (same == outer.end()) return;
  for (Function& function : std::span(outer.begin(), same + 1)) function.is_detour = true;
}

}  // namespace

bool belongs_to_script(const Crash& crash, std::span<const Function> functions) {
  if (crash.language() != Language::native) return !crash.frames.empty();
  if (!has_caller_stack(crash) && std::ranges::none_of(functions, &Function::is_script))
    return false;
  if (!crash.thrown.empty() && crash.signal.empty()) return true;
  // A script that waits does so in some library, unless the user has built that with lines.
  const bool is_waiting = crash.unwinder == Unwinder::snapshot || crash.fault == "MPI_Abort";
  const auto decisive = std::ranges::find_if(functions, [&](const Function& function) {
    return (function.is_own() && (!is_waiting || function.place->line > 0)) ||
           function.is_script() ||
           (function.verdict.role == Role::runtime && function.rule != nullptr &&
            function.rule->runs_script);
  });
  return decisive == functions.end() || !decisive->is_own() || decisive->is_script();
}

void extend_call_path(const Crash& crash, const Rules& rules, std::vector<Function>& functions) {
  if (crash.language() == Language::native) {
    for (Function& function : functions) {
      if (!function.is_script() && (function.is_own() || function.verdict.role == Role::helper))
        function.judge(Role::runtime, "acts for the script");
    }
  }
  std::vector<const Stack*> stacks;
  for (const Stack& stack : crash.other_stacks) {
    if (stack.is_call_path() && !stack.frames.empty() &&
        stack.frames.front().language != Language::native)
      stacks.push_back(&stack);
  }
  // Java prints the outermost exception first.
  if (crash.language() == Language::java) std::ranges::reverse(stacks);
  for (const Stack* stack : stacks) {
    std::vector<Function> outer = judge_functions(stack->frames, crash, rules);
    for (Function& function : outer) function.stack = stack;
    if (functions.back().frame->language == Language::python) mark_detour(functions.back(), outer);
    std::ranges::move(outer, std::back_inserter(functions));
  }
}

}  // namespace crashfold
