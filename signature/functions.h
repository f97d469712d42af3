#pragma once

#include <span>
#include <string>
#include <vector>

#include "proto/crash.h"
#include "proto/signature.h"
#include "signature/rules.h"

namespace crashfold {

/// One function of a stack, inlined or not, while it is being judged.
struct Function {
  const Frame* frame;
  const Place* place;
  std::string module;     ///< Normalized. For Python, its installed package.
  bool is_named = false;  ///< Otherwise `verdict.name` is made of its module and offset.
  const Rule* rule = nullptr;
  Verdict verdict;
  const Stack* stack = nullptr;  ///< Null for the crashing one.
  bool is_detour = false;        ///< It raised another exception, after the cause had been caught.

  [[nodiscard]] bool is_own() const { return verdict.role == Role::own && !is_detour; }
  [[nodiscard]] bool is_script() const {
    return frame->language == Language::python || frame->language == Language::javascript;
  }
  /// Gives it a role by evidence, which `why` states.
  void judge(Role role, std::string_view why) {
    verdict.role = role;
    verdict.rule = why;
    verdict.origin.clear();
  }
  [[nodiscard]] bool is_inlined() const { return place != frame; }
  /// A lambda, which goes by the name of the function around it.
  [[nodiscard]] bool is_closure() const;
  [[nodiscard]] bool has_action(Rule::Action action) const {
    return rule != nullptr && rule->action == action;
  }
  [[nodiscard]] Subject subject(const Crash& crash) const;
};

/// A stack's functions, innermost first, each with its normalized name and the role that the
/// trampoline and the rules give it. None is the culprit yet.
std::vector<Function> judge_functions(std::span<const Frame> frames, const Crash& crash,
                                      const Rules& rules);

}  // namespace crashfold
