#pragma once

#include "settings/settings.h"
#include "signature/rules.h"

namespace crashfold {

/// This version's built-in rules and the text of the user's file, with nothing learnt. Throws
/// `Error` if that file can't be read; `Rules::from` checks what it says.
RuleTexts current_rule_texts(const Settings& settings);

}  // namespace crashfold
