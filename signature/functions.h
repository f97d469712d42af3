#pragma once

#include <string>
#include <vector>

#include "proto/crash.h"
#include "proto/signature.h"
#include "signature/rules.h"

namespace crashfold {

/// One function of the crashing stack, inlined or not, while it is being judged.
struct Function {
  const Frame* frame;
  const Place* place;
  std::string module;     ///< Normalized.
  bool is_named = false;  ///< Otherwise `verdict.name` is made of its module and offset.
  const Rule* rule = nullptr;
  Verdict verdict;

  [[nodiscard]] bool is_inlined() const { return place != frame; }
};

/// The crash's functions, innermost first, each with its normalized name and the role that the
/// trampoline and the rules give it. None is the culprit yet.
std::vector<Function> judge_functions(const Crash& crash, const Rules& rules);

}  // namespace crashfold
