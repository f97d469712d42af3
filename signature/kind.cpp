#include "signature/kind.h"

#include <algorithm>
#include <array>

#include "proto/pattern.h"
#include "proto/text.h"
#include "signature/normalize.h"

namespace crashfold {
namespace {

constexpr std::string_view kMemory = "memory";

/// The outermost function that shows a kind: `free` calls `abort`, and says more.
std::string_view kind_shown_by(std::span<const Function> plumbing) {
  std::string_view kind;
  for (const Function& function : plumbing) {
    const bool shows_kind = function.rule != nullptr && !function.rule->kind.empty();
    const bool is_aftermath =
        function.verdict.role == Role::handler && !function.has_action(Rule::Action::handler);
    if (shows_kind && !is_aftermath && (kind.empty() || kind == "abort")) {
      kind = function.rule->kind;
    }
  }
  return kind;
}

/// A sanitizer's or malloc's check catches what would be a segmentation fault on another day.
bool is_memory_error(const Crash& crash) {
  static const Pattern fault(
      "SEGV|BUS|use-after|buffer-|-free|alloc-|-poison|-param-|unknown-crash|null");
  static const Pattern message(
      R"(^\w+\(\): |^double free|^corrupted |^(?:stack smashing|buffer overflow))");
  return fault.occurs_in(crash.fault) ||
         (crash.exception.empty() && message.occurs_in(crash.message));
}

std::string_view kind_of_signal(std::string_view signal) {
  static constexpr std::array<std::array<std::string_view, 2>, 7> kKinds{{
      {"", ""},
      {"SIGSEGV", ""},
      {"SIGBUS", ""},
      {"SIGABRT", "abort"},
      {"SIGFPE", "arithmetic"},
      {"SIGILL", "illegal instruction"},
      {"SIGTRAP", "abort"},
  }};
  for (const auto& [name, kind] : kKinds) {
    if (name == signal) return kind;
  }
  return signal;
}

}  // namespace

std::string kind_of(const Crash& crash, std::span<const Function> functions) {
  const std::span plumbing(functions.begin(), std::ranges::find(functions, Role::own, [](auto& f) {
                             return f.verdict.role;
                           }));
  if (!crash.assertion.empty()) return "assertion: " + normalize_expression(crash.assertion);
  if (is_memory_error(crash)) return "";
  if (crash.fault == "stack-overflow") return "stack overflow";
  if (!crash.fault.empty()) return crash.fault;
  // Each language that these errors pass through gives them a type of its own.
  const bool has_signal = (!crash.signal.empty() && crash.signal != "SIGABRT") ||
                          (!plumbing.empty() && plumbing[0].verdict.role == Role::handler);
  if (!has_signal && !crash.thrown.empty()) return "exception: " + crash.thrown;
  if (!crash.exception.empty()) return "exception: " + normalize_function(crash.exception);

  const std::string_view by_signal = kind_of_signal(crash.signal);
  const std::string_view shown = kind_shown_by(plumbing);
  const bool stack_says_more = !shown.empty() && (crash.signal.empty() || by_signal == "abort");
  const std::string_view kind = stack_says_more ? shown : by_signal;
  if (!kind.empty() || has_signal || !crash.signal.empty())
    return std::string(kind == kMemory ? "" : kind);
  // No signal came, so the program gave up by itself.
  if (std::ranges::count(plumbing, Role::helper, [](auto& f) { return f.verdict.role; }) > 0 &&
      crash.unwinder != Unwinder::snapshot &&
      (crash.unwinder != Unwinder::debugger || plumbing[0].verdict.role != Role::helper))
    return "abort";
  const std::string gist =
      crash.language() == Language::native && !crash.frames.empty() ? gist_of(crash) : "";
  return gist.empty() ? "" : "error: " + gist;
}

}  // namespace crashfold
