#include "signature/helpers.h"

#include <algorithm>
#include <functional>

#include "proto/pattern.h"
#include "proto/text.h"
#include "signature/normalize.h"

namespace crashfold {
namespace {

/// Nobody's checks go deeper than this before the stack is printed.
constexpr size_t kDeepestHelper = 12;
constexpr size_t kMostNameless = 3;
constexpr std::string_view kNeverReturns = "fail helper: never returns";
constexpr std::string_view kTakesComplaint = "fail helper: takes a complaint";
constexpr std::string_view kNamedByCheck = "fail helper: the check names its caller";

bool has_signal(const Crash& crash, std::span<const Function> functions) {
  return !crash.signal.empty() || std::ranges::any_of(functions, [](const Function& function) {
    return function.verdict.role == Role::handler;
  });
}

/// Whether calling it is a decision to fail, unlike calling `free` or `vector::at`.
bool fails_on_request(const Function& function) {
  if (function.verdict.role == Role::helper) return true;
  return function.verdict.role == Role::runtime && function.rule != nullptr &&
         (function.rule->fails || function.rule->prints) &&
         !function.verdict.name.starts_with("std::__throw_");
}

bool is_abort(const Function& function) {
  return function.verdict.role == Role::runtime && function.rule != nullptr &&
         function.rule->kind == "abort";
}

std::string_view last_name(std::string_view name) {
  return name.substr(name.find_last_of(':') + 1);
}

/// Main loops never return either.
bool is_loop(std::string_view name) {
  static const Pattern loop(
      R"((?:^|[:_.])(?i:main|run|loop|serve|worker|thread|start|exec|forever|idle)(?:$|_|[A-Z])|)"
      R"([a-z](?:Main|Loop|loop|Thread|Forever)$)");
  return loop.occurs_in(last_name(name));
}

/// A condition and a text, a text and a source position, or a format and its arguments.
bool takes_complaint(std::string_view function) {
  static const Pattern parameters(
      R"(\((?:bool, (?:char const\*|std::(?:__\w+::)?(?:basic_)?string).*|)"
      R"(char const\*, (?:char const\*, (?:unsigned )?int|(?:unsigned )?int, char const\*).*|)"
      R"((?:\w+, )?char const\*, \.\.\.|.*std::source_location.*)\)(?: \[clone .*)?$)");
  return parameters.occurs_in(function);
}

bool sounds_like_printer(const Function& function) {
  static const Pattern words(
      R"((?i)back_?trace|stack_?trace|trace_?back|call_?stack|(?:print|dump|show)_?stack)");
  return function.is_named && words.occurs_in(function.verdict.name);
}

/// These words say nothing of a function elsewhere. Right under a printer, they say what it is for.
bool sounds_like_report(const Function& function) {
  static const Pattern words(
      R"((?i:abort|fatal|panic|assert|exception)|(?:^|[:_])(?:die|err|error|fail(?:ed|ure)?|throw|bug)(?:$|[:_A-Z])|)"
      R"((?:Die|Error|Fail(?:ed|ure)?|Throw)(?:$|[:_A-Z]))");
  return function.is_named && words.occurs_in(function.verdict.name);
}

/// A transaction aborts too, so the verb needs an object that is a failure.
bool sounds_like_abort(const Function& function) {
  static const Pattern words(
      R"((?i)(?:err(?:or)?|fatal|log\w*|check|assert\w*|debug|diag\w*)(?:::|_)?(?:abort|exit|fail(?:ed|ure)?)$)");
  return function.is_named && words.occurs_in(function.verdict.name);
}

bool is_named_by_message(const Crash& crash, const Function& function) {
  if (crash.message_line > 0 && function.place->line == crash.message_line &&
      file_name(function.place->file) == file_name(crash.message_file)) {
    return true;
  }
  return function.is_named && !crash.message_function.empty() &&
         last_name(function.verdict.name) == last_name(normalize_function(crash.message_function));
}

class HelperSearch {
 public:
  HelperSearch(const Crash& crash, std::span<Function> functions)
      : crash_(crash), functions_(functions), is_printed_(!has_signal(crash, functions)) {}

  void mark() {
    if (mark_up_to_named_check()) return;
    for (size_t at = next_own(0); at < functions_.size(); at = next_own(at + 1)) {
      Function& function = functions_[at];
      // A thread's entry has no caller of the program's to take the blame.
      if (next_own(at + 1) == functions_.size() || is_loop(function.verdict.name) ||
          (function.rule != nullptr && !function.rule->is_common)) {
        return;
      }
      const std::string_view why = evidence_against(at);
      if (why.empty()) return;
      function.judge(Role::helper, why);
    }
  }

 private:
  [[nodiscard]] size_t next_own(size_t from) const {
    while (from < functions_.size() && !functions_[from].is_own()) ++from;
    return from;
  }

  /// Returns whether the check's own function is on the stack. A helper may name itself, too.
  bool mark_up_to_named_check() {
    const size_t first = next_own(0);
    const auto top = functions_.subspan(first, std::min(kDeepestHelper, functions_.size() - first));
    const auto named = std::ranges::find_if(top, [&](const Function& function) {
      return function.is_own() && is_named_by_message(crash_, function);
    });
    if (named == top.end()) return false;
    for (Function& function : std::span(top.begin(), named)) {
      if (function.is_own() && (function.rule == nullptr || function.rule->is_common))
        function.judge(Role::helper, kNamedByCheck);
    }
    return !named->place->noreturn && !takes_complaint(named->place->function);
  }

  /// Whether only nameless functions stand between this one and more plumbing.
  [[nodiscard]] bool leads_to_plumbing(size_t at) const {
    for (const Function& function :
         functions_.subspan(at, std::min(kMostNameless + 1, functions_.size() - at))) {
      if (function.is_named) {
        return (fails_on_request(function) && !is_abort(function)) ||
               sounds_like_printer(function) ||
               (is_printed_ && sounds_like_report(function) && at == 0);
      }
    }
    return false;
  }

  [[nodiscard]] std::string_view evidence_at_top() const {
    const Function& top = functions_.front();
    if (!is_printed_ || crash_.head_missing || crash_.unwinder == Unwinder::debugger ||
        crash_.unwinder == Unwinder::snapshot || top.frame->language != Language::native) {
      return {};
    }
    const bool has_cause = !crash_.assertion.empty() || !crash_.message_file.empty() ||
                           (!crash_.message.empty() && crash_.exception.empty());
    // Libraries that carry a stack in an exception may leave their own frames out.
    const bool is_whole =
        crash_.unwinder == Unwinder::backtrace &&
        (!top.is_named || (crash_.dynamic_symbols && crash_.thrown.empty() && !top.module.empty()));
    const bool is_printer = sounds_like_printer(top) || (!top.is_named && leads_to_plumbing(0)) ||
                            (has_cause && is_whole);
    return is_printer ? "prints the stack" : "";
  }

  [[nodiscard]] std::string_view evidence_against(size_t at) const {
    if (at == 0) return evidence_at_top();
    const Function& function = functions_[at];
    const Function& callee = functions_[at - 1];
    if (!fails_on_request(callee) || function.is_closure()) return {};
    if (function.place->noreturn) return kNeverReturns;
    if (function.is_named && takes_complaint(function.place->function)) return kTakesComplaint;
    const bool is_under_printer = is_printed_ && (callee.rule == nullptr || callee.rule->prints);
    if (!function.is_named) {
      // A stripped library's printer is called by its one function for failed assertions.
      const bool is_assert = is_under_printer && at == 1 && !callee.is_named &&
                             callee.module == function.module && !crash_.assertion.empty() &&
                             crash_.thrown.empty();
      return is_assert || leads_to_plumbing(at) ? "fail helper: lies inside the plumbing" : "";
    }
    if (is_under_printer && sounds_like_printer(function)) return "prints the stack";
    const bool says_so = is_under_printer ? sounds_like_report(function)
                                          : is_abort(callee) && sounds_like_abort(function);
    return says_so ? "fail helper: its name and its callee agree" : "";
  }

  const Crash& crash_;
  std::span<Function> functions_;
  bool is_printed_;  ///< The program chose to print this stack.
};

}  // namespace

void mark_fail_helpers(const Crash& crash, std::span<Function> functions) {
  if (!functions.empty() && !functions.front().is_script()) HelperSearch(crash, functions).mark();
}

bool is_proven_helper(const Function& function) {
  const std::string& why = function.verdict.rule;
  return function.verdict.role == Role::helper && function.is_named &&
         !function.has_action(Rule::Action::helper) &&
         (why == kNeverReturns || why == kTakesComplaint);
}

const Function* aborter(std::span<const Function> functions) {
  const auto first = std::ranges::find_if(functions, &Function::is_own);
  if (first == functions.begin() || first == functions.end() || !first->is_named ||
      (first->rule != nullptr && !first->rule->is_common) || first->is_closure() ||
      is_loop(first->verdict.name) || !is_abort(first[-1])) {
    return nullptr;
  }
  return std::any_of(first + 1, functions.end(), std::mem_fn(&Function::is_own)) ? &*first
                                                                                 : nullptr;
}

}  // namespace crashfold
