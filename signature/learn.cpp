#include "signature/learn.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "proto/toml_reader.h"
#include "signature/functions.h"
#include "signature/helpers.h"
#include "signature/kind.h"
#include "signature/normalize.h"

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
  const bool is_new = handler.is_named && (handler.rule == nullptr || handler.rule->is_common) &&
                      !handler.is_closure() && handler.verdict.name != "main" &&
                      !handler.frame->uncertain;
  return is_new ? &handler : nullptr;
}

bool knows_handler(const Rules& rules, const Function& handler, const Crash& crash) {
  Subject subject = handler.subject(crash);
  subject.format = {};
  subject.unwinder = Unwinder::backtrace;
  const Rule* rule = rules.first_match(subject);
  return rule != nullptr && !rule->is_common;
}

std::string rule_text(std::string_view why, std::string_view action, std::string_view function,
                      std::string_view project) {
  return fmt::format("[[rule]]\nname = '{}'\naction = '{}'\nfunction = '{}'\nproject = {}\n{}\n",
                     why, action, function, toml_string(project),
                     action == "handler" ? kHiding : "");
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
    toml += rule_text(why, action, name, crash.event.project);
  };
  if (const Function* handler = signal_handler(functions);
      handler != nullptr && !knows_handler(rules, *handler, crash)) {
    add(*handler, "signal handler: called by the kernel", "handler");
  }
  if (kind_of(crash, functions).empty()) return toml;
  for (const Function& function : functions) {
    if (is_proven_helper(function)) add(function, function.verdict.rule, "helper");
  }
  return toml;
}

std::optional<AbortWatch::Sighting> AbortWatch::sighting_in(const Crash& crash,
                                                            const Rules& rules) {
  if (crash.language() != Language::native || (!crash.signal.empty() && crash.signal != "SIGABRT"))
    return std::nullopt;
  const std::vector<Function> functions = judge_functions(crash.frames, crash, rules);
  const Function* function = aborter(functions);
  if (function == nullptr || !is_literal(function->verdict.name)) return std::nullopt;
  Sighting sighting{crash.event.project,
                    function->verdict.name,
                    {},
                    crash.assertion.empty() ? gist_of(crash) : crash.assertion};
  for (const Function& caller : std::span(functions).subspan(function - functions.data() + 1)) {
    if (!caller.is_own()) continue;
    if (sighting.callers.empty() && !caller.is_named) return std::nullopt;
    sighting.callers.push_back(caller.verdict.name);
  }
  return sighting;
}

std::string AbortWatch::add(const Sighting& sighting) {
  constexpr int kSeveral = 3;
  Calls& calls = calls_[{sighting.project, sighting.function}];
  calls.callers.insert(sighting.callers.front());
  calls.outer_callers.insert(sighting.callers.begin() + 1, sighting.callers.end());
  if (!sighting.gist.empty()) calls.gists.insert(sighting.gist);
  // Where one caller is inlined, its own caller takes its place, and is no other.
  const auto callers = std::ranges::count_if(calls.callers, [&](const std::string& caller) {
    return !calls.outer_callers.contains(caller);
  });
  // Words that differ with the caller are the caller's, and words that don't are its own.
  const bool is_helper =
      calls.gists.empty() ? callers >= kSeveral : calls.gists.size() > 1 && callers > 1;
  return is_helper ? rule_text("fail helper: aborts for several callers", "helper",
                               sighting.function, sighting.project)
                   : "";
}

}  // namespace crashfold
