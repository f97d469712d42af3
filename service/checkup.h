#pragma once

// Why a crash would give no report, or a report no line. Nothing here changes a file or runs the
// user's program.

#include <string>
#include <vector>

#include "service/settings.h"

namespace crashfold {

struct Finding {
  enum class Level : std::uint8_t {
    ok,
    note,     ///< Reports will come, but could be better.
    problem,  ///< Crashes will be missed or not stored.
  };
  Level level = Level::ok;
  std::string subject;
  std::string text;
  std::string fix;
};

using Findings = std::vector<Finding>;

/// The installation, the store, the socket, the spool, ptrace and UCX's settings.
Findings check_setup(const Settings& settings);

/// The program that a shell would run for `name`, and the libraries that it links.
Findings check_program(const std::string& name, const SymbolPaths& paths);

}  // namespace crashfold
