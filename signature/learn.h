#pragma once

#include <map>
#include <set>
#include <string>

#include "proto/crash.h"
#include "signature/rules.h"

namespace crashfold {

/// The TOML of rules for what this symbolized crash proves about its program and `rules` don't know
/// yet: its fail helpers and signal handlers. Empty if there is nothing. With these rules added,
/// traces from printers that hide the proof get the same signature. They apply to its project
/// alone.
std::string learn(const Crash& crash, const Rules& rules);

/// Counts who calls the functions that abort. One that does so for several callers
/// does it on their behalf, which no single trace can show.
class AbortWatch {
 public:
  /// What a crash has to add.
  struct Sighting {
    std::string project;
    std::string function;
    std::vector<std::string> callers;  ///< Innermost first.
    std::string gist;
  };

  static std::optional<Sighting> sighting_in(const Crash& crash, const Rules& rules);
  /// The TOML of a rule, once this proves its function a helper. Else empty.
  std::string add(const Sighting& sighting);

 private:
  struct Calls {
    std::set<std::string> callers;
    std::set<std::string> gists;
    std::set<std::string> outer_callers;
  };

  std::map<std::pair<std::string, std::string>, Calls> calls_;  ///< By project and function.
};

}  // namespace crashfold
