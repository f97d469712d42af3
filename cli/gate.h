#pragma once

#include <map>
#include <string>
#include <vector>

#include "proto/requests.h"

namespace crashfold::cli {

/// Decides `--fail-on`. An ignored group never fails it.
class Gate {
 public:
  /// Each of `conditions` is a list, with commas, of "new", "regressed" and "any". Throws `Error`
  /// for another word.
  explicit Gate(const std::vector<std::string>& conditions);

  void add(const Submit& submit, const Receipt& receipt);

  /// Names on standard error the groups that fail. Returns whether there are none.
  [[nodiscard]] bool passes() const;

 private:
  bool on_new_ = false;
  bool on_regressed_ = false;
  bool on_any_ = false;
  std::map<std::string, std::string> failures_;  ///< What to say of each group.
};

}  // namespace crashfold::cli
