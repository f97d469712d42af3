#pragma once

#include "proto/crash.h"

namespace crashfold {

/// What one source says of a process's end.
struct Account {
  const Event& event;
  std::string_view signal;
  bool is_native = true;  ///< Not a script's exception, which the process may have survived.
};

/// Whether a death that was `caught` in the process is the one that a log has `printed`.
bool is_same_death(const Account& caught, const Account& printed);

}  // namespace crashfold
