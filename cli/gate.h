#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/flags.h"
#include "proto/requests.h"

namespace crashfold::cli {

/// Decides `--fail-on`. An ignored group never fails it.
class Gate {
 public:
  /// Each of `conditions` is a list, with commas, of "new", "regressed" and "any". Throws `Error`
  /// for another word.
  explicit Gate(const std::vector<std::string>& conditions);

  static void declare(Flags& flags, std::vector<std::string>& conditions) {
    flags.option("--fail-on", "new|regressed|any", conditions,
                 "Exit with 1 on such a crash, once all are stored");
  }

  [[nodiscard]] bool is_set() const { return on_new_ || on_regressed_ || on_any_; }
  /// Whether the store kept some crashes' groups to itself, or hasn't taken them yet.
  [[nodiscard]] bool is_blind() const { return is_blind_; }

  void add(const Submit& submit, const Receipt& receipt);

  /// Names on standard error the groups that fail. Returns whether there are none.
  [[nodiscard]] bool passes() const;

 private:
  bool on_new_ = false;
  bool on_regressed_ = false;
  bool on_any_ = false;
  bool is_blind_ = false;
  std::map<std::string, std::string> failures_;  ///< What to say of each group.
};

}  // namespace crashfold::cli
