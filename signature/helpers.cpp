#include "signature/helpers.h"

#include <algorithm>

#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

bool is_own(const Function& function) { return function.verdict.role == Role::own; }

/// Whether calling it is a decision to fail, unlike calling `free` or `vector::at`.
bool fails_on_request(const Function& function) {
  if (function.verdict.role == Role::helper) return true;
  return function.verdict.role == Role::runtime && function.rule != nullptr &&
         function.rule->fails && !function.verdict.name.starts_with("std::__throw_");
}

/// Main loops never return either.
bool is_loop(std::string_view name) {
  static const Pattern loop(
      R"((?:^|[:_.])(?i:main|run|loop|serve|worker|thread|start|exec|forever|idle)(?:$|_|[A-Z])|)"
      R"([a-z](?:Main|Loop|loop|Thread|Forever)$)");
  return loop.occurs_in(name.substr(name.find_last_of(':') + 1));
}

/// A condition and a text, a text and a source position, or a format and its arguments.
bool takes_complaint(std::string_view function) {
  static const Pattern parameters(
      R"(\((?:bool, (?:char const\*|std::(?:__\w+::)?(?:basic_)?string).*|)"
      R"(char const\*, (?:char const\*, (?:unsigned )?int|(?:unsigned )?int, char const\*).*|)"
      R"((?:\w+, )?char const\*, \.\.\.|.*std::source_location.*)\)(?: \[clone .*)?$)");
  return parameters.occurs_in(function);
}

}  // namespace

void mark_proven_helpers(std::span<Function> functions) {
  for (auto at = std::ranges::find_if(functions, is_own); at != functions.end();) {
    // A thread's entry has no caller of the program's to take the blame.
    const auto caller = std::find_if(at + 1, functions.end(), is_own);
    if (at == functions.begin() || caller == functions.end() || !at->is_named ||
        at->rule != nullptr || at->is_closure() || !fails_on_request(*(at - 1)) ||
        is_loop(at->verdict.name)) {
      return;
    }
    if (!at->place->noreturn && !takes_complaint(at->place->function)) return;
    at->verdict.role = Role::helper;
    at->verdict.rule =
        at->place->noreturn ? "fail helper: never returns" : "fail helper: takes a complaint";
    at = caller;
  }
}

}  // namespace crashfold
