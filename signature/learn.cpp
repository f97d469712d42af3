#include "signature/learn.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "signature/functions.h"
#include "signature/kind.h"

namespace crashfold {
namespace {

/// Other unwinders never show a handler, or always show its trampoline.
constexpr std::string_view kHiding = "unwinder = 'backtrace'\n";

/// Whether a rule can match just this name, written between single quotes.
bool is_literal(std::string_view name) {
  constexpr size_t kLongest = 200;
  return name.size() <= kLongest && !name.starts_with("::") &&
         std::ranges::all_of(name,
                             [](char c) { return c >= ' ' && c <= '~' && c != '\'' && c != '*'; });
}

/// The function that the kernel called, if the crash's own trampoline is under it.
const Function* signal_handler(std::span<const Function> functions) {
  const auto trampoline = std::ranges::find_if(
      functions, [](const Function& function) { return function.frame->pc == Pc::trampoline; });
  if (trampoline == functions.begin() || trampoline == functions.end() ||
      trampoline->verdict.role != Role::handler) {
    return nullptr;
  }
  const Function& handler = *(trampoline - 1);
  const bool is_new = handler.is_named && handler.rule == nullptr && !handler.is_closure() &&
                      handler.verdict.name != "main" && !handler.frame->uncertain;
  return is_new ? &handler : nullptr;
}

bool knows_handler(const Rules& rules, const Function& handler) {
  return rules.first_match(handler.subject({.unwinder = Unwinder::backtrace})) != nullptr;
}

}  // namespace

std::string learn(const Crash& crash, const Rules& rules) {
  const std::vector<Function> functions = judge_functions(crash.frames, crash, rules);
  std::vector<std::string_view> names;
  std::string toml;
  const auto add = [&](const Function& function, std::string_view why, std::string_view action) {
    const std::string& name = function.verdict.name;
    if (!is_literal(name) || std::ranges::count(names, name) > 0) return;
    names.push_back(name);
    toml += fmt::format("[[rule]]\nname = '{}'\naction = '{}'\nfunction = '{}'\n{}\n", why, action,
                        name, action == "handler" ? kHiding : "");
  };
  if (const Function* handler = signal_handler(functions);
      handler != nullptr && !knows_handler(rules, *handler)) {
    add(*handler, "signal handler: called by the kernel", "handler");
  }
  if (kind_of(crash, functions).empty()) return toml;
  for (const Function& function : functions) {
    const std::string& why = function.verdict.rule;
    if (function.verdict.role == Role::helper && function.rule == nullptr)
      add(function, why, "helper");
  }
  return toml;
}

}  // namespace crashfold
