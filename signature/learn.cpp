#include "signature/learn.h"

#include <fmt/core.h>

#include <algorithm>

#include "signature/functions.h"

namespace crashfold {

std::string learn(const Crash& crash, const Rules& rules) {
  const std::vector<Function> functions = judge_functions(crash, rules);
  const auto last = std::ranges::find_if(functions, [](const Function& function) {
    return function.frame->pc == Pc::trampoline && function.verdict.role == Role::handler;
  });
  if (last == functions.begin() || last == functions.end()) return "";
  const Function& handler = *(last - 1);
  const std::string& name = handler.verdict.name;
  if (!handler.is_named || handler.rule != nullptr || name == "main" ||
      name.find_first_of("'*\n") != std::string::npos) {
    return "";
  }
  return fmt::format("[[rule]]\nname = 'signal handler'\naction = 'handler'\nfunction = '{}'\n\n",
                     name);
}

}  // namespace crashfold
