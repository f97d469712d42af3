#include "signature/application.h"

#include <algorithm>

#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

bool is_library(const Function& function) {
  return function.verdict.role == Role::runtime && function.has_action(Rule::Action::library);
}

bool may_be_app(const Function& function) {
  return is_library(function) && function.rule->may_be_app;
}

bool is_test(const Function& function) {
  static const Pattern test(
      R"((?:^|[/\\])(?:tests?[/\\]|test_\w*\.py$|\w*_test\.py$|conftest\.py$))");
  return test.occurs_in(function.place->file);
}

/// What pip writes for a command, or a script given on the command line.
bool is_start_script(const Function& function) {
  static const Pattern script(R"((?:^|/)bin/[^/.]+$|\\Scripts\\|^<(?:string|stdin)>$)");
  return script.occurs_in(function.place->file);
}

bool is_entry_point(const Function& function) {
  static const Pattern entry(
      R"(^(?:__main__|_?main|cli|app|\w*_cli|commands?)\.py:|:(?:\w*_)?(?:main|cli|run|app|start|serve|entry\w*|run_\w+)$)");
  return entry.occurs_in(function.verdict.name);
}

/// Whether some of the path is a program that runs from its sources, and more than a launcher.
bool has_checkout(std::span<const Function> path) {
  const Function* entered = nullptr;
  for (const Function& function : path) {
    if (may_be_app(function)) entered = &function;
    const bool is_launcher =
        is_start_script(function) || (entered != nullptr && is_entry_point(*entered));
    if (function.is_own() && !is_test(function) && !is_launcher) return true;
  }
  return false;
}

void adopt_if(std::span<Function> path, std::string_view why, const auto& is_app) {
  for (Function& function : path) {
    if (is_library(function) && is_app(function)) function.judge(Role::own, why);
  }
}

/// No caller can be at fault for these.
bool is_librarys_own_fault(const Crash& crash) {
  static const Pattern type(
      R"(^(?:Name|UnboundLocal|Syntax|Indentation|Import|ModuleNotFound|Reference)Error$)");
  const bool is_memory_fault = crash.signal == "SIGSEGV" || crash.signal == "SIGBUS";
  return type.occurs_in(crash.exception) ||
         (is_memory_fault &&
          (crash.language() == Language::go || crash.language() == Language::rust));
}

void follow_setting(const Crash& crash, const Rules& rules, std::span<Function> path) {
  for (Function& function : path) {
    if (function.frame->language == Language::native || function.verdict.role == Role::handler)
      continue;
    const bool is_in_app = rules.is_in_app(function.subject(crash)).value_or(false);
    if (is_in_app && function.verdict.role == Role::runtime) function.judge(Role::own, "in-app");
    if (!is_in_app && function.verdict.role == Role::own)
      function.judge(Role::runtime, "not in-app");
  }
}

void follow_evidence(std::span<Function> path) {
  if (!has_checkout(path)) adopt_if(path, "the installed application", may_be_app);
  // Cython's paths are relative, wherever its package lies.
  adopt_if(path, "a package of the checkout", [&](const Function& function) {
    return may_be_app(function) && !function.place->file.ends_with(".py") &&
           std::ranges::any_of(path, [&](const Function& other) {
             return other.is_own() && contains(other.place->file, function.module + '/');
           });
  });
  if (std::ranges::any_of(path,
                          [](const Function& f) { return f.is_own() && !is_start_script(f); }))
    return;
  // The program is a well-known one. Python's starts in it; others' start in a server or a pool.
  const auto outermost = std::find_if(path.rbegin(), path.rend(), is_library);
  if (outermost == path.rend()) return;
  const bool by_package = outermost->frame->language == Language::python;
  const std::string package = outermost->module;
  adopt_if(path, "the program itself",
           [&](const Function& f) { return !by_package || f.module == package; });
}

}  // namespace

void find_application(const Crash& crash, const Rules& rules, std::span<Function> path) {
  const bool is_named = std::ranges::any_of(path, [&](const Function& function) {
    return function.frame->language != Language::native &&
           rules.is_in_app(function.subject(crash)).value_or(false);
  });
  if (is_named) return follow_setting(crash, rules, path);
  follow_evidence(path);
  if (!is_librarys_own_fault(crash)) return;
  const auto first =
      std::ranges::find_if(path, [](const Function& f) { return f.is_own() || is_library(f); });
  if (first != path.end() && is_library(*first)) first->judge(Role::own, "a library's own fault");
}

}  // namespace crashfold
