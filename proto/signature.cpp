#include "proto/signature.h"

#include <algorithm>

namespace crashfold {

std::optional<size_t> stack_of_culprit(std::span<const Verdict> verdicts,
                                       std::span<const std::vector<Verdict>> other_verdicts) {
  const auto has_culprit = [](std::span<const Verdict> stack) {
    return std::ranges::count(stack, Role::culprit, &Verdict::role) > 0;
  };
  const auto found = std::ranges::find_if(other_verdicts, has_culprit);
  if (has_culprit(verdicts) || found == other_verdicts.end()) return std::nullopt;
  return found - other_verdicts.begin();
}

BlamedStack blamed_stack(const Crash& crash, const Signature& signature) {
  const auto other = stack_of_culprit(signature.verdicts, signature.other_verdicts);
  if (!other) return {crash.frames, signature.verdicts};
  return {crash.other_stacks.at(*other).frames, signature.other_verdicts[*other]};
}

}  // namespace crashfold
