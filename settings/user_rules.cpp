#include "settings/user_rules.h"

#include "os/file.h"

namespace crashfold {

RuleTexts current_rule_texts(const Settings& settings) {
  constexpr size_t kMostBytes = 1 << 20;
  if (settings.rules.empty()) return current_rule_texts();
  return current_rule_texts(read_file(settings.rules, kMostBytes),
                            std::filesystem::absolute(settings.rules));
}

}  // namespace crashfold
