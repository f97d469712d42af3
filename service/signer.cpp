#include "service/signer.h"

#include "signature/signature.h"

namespace crashfold {

const Rules& Signer::rules() {
  if (!rules_) rules_ = Rules::from(texts_);
  return *rules_;
}

bool Signer::learn_from(const Crash& crash) {
  std::string more = learn(crash, rules());
  if (const auto sighting = AbortWatch::sighting_in(crash, rules())) more += aborts_.add(*sighting);
  // A rule that one of the user's overrides would be learnt again and again.
  if (texts_.learnt.find(more) != std::string::npos) return false;
  texts_.learnt += more;
  rules_.reset();
  return true;
}

std::vector<Signature> Signer::sign_all(const std::vector<Sample>& stacks) {
  for (const Sample& sample : stacks) learn_from(sample.symbolized);
  std::vector<Signature> signatures;
  signatures.reserve(stacks.size());
  for (const Sample& sample : stacks) signatures.push_back(sign(sample.symbolized, rules()));
  return signatures;
}

}  // namespace crashfold
