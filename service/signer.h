#pragma once

#include <optional>

#include "proto/requests.h"
#include "signature/learn.h"

namespace crashfold {

/// A set of rules that can learn. They are parsed on first use, since known stacks need none.
class Signer {
 public:
  explicit Signer(RuleTexts texts) : texts_(std::move(texts)) {}

  [[nodiscard]] const RuleTexts& texts() const { return texts_; }
  /// Throws `Error` for a bad rule.
  const Rules& rules();

  /// Adds the rules that a symbolized crash proves. Returns whether there were any.
  bool learn_from(const Crash& crash);
  /// Learns from all the stacks, and then signs each, with verdicts.
  std::vector<Signature> sign_all(const std::vector<Sample>& stacks);

 private:
  RuleTexts texts_;
  std::optional<Rules> rules_;
  AbortWatch aborts_;
};

}  // namespace crashfold
