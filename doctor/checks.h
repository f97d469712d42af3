#pragma once

// Why a crash would give no report, or a report no line. Nothing here changes a file or runs the
// user's program.

#include <string>
#include <vector>

#include "settings/settings.h"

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

/// A problem, from an error whose second line is its way out.
Finding finding_of(std::string_view error);

/// The installation, the store, the socket, the spool, ptrace, UCX's settings and any hubs.
Findings check_setup(const Settings& settings);

/// The hubs that are the store, or else, if it `asks_daemon`, the queue and hubs of a node.
Findings check_hubs(const Settings& settings, bool asks_daemon);

/// The program that a shell would run for `name`, and the libraries that it links.
Findings check_program(const std::string& name, const SymbolPaths& paths);

}  // namespace crashfold
