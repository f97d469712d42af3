#pragma once

#include <string_view>

#include "cli/flags.h"

namespace crashfold::cli {

constexpr int kDone = 0;
constexpr int kCheckFailed = 1;  ///< A condition of `--fail-on` holds, or a check fails.
constexpr int kFailed = 2;       ///< Wrong usage, or an error.

/// A subcommand. Each is defined in its own file and listed in cli/main.cpp.
struct Command {
  std::string_view name;
  std::string_view summary;   ///< One line, with no full stop.
  std::string_view examples;  ///< Indented lines, with a newline before and after.
  int (*run)(Flags& flags);   ///< Returns the exit status, or throws `Error`.
};

extern const Command kWhy;
extern const Command kSymbolize;
extern const Command kIngest;
extern const Command kList;
extern const Command kShow;
extern const Command kMatch;
extern const Command kExport;
extern const Command kPublish;
extern const Command kExplain;
extern const Command kResolve;
extern const Command kIgnore;
extern const Command kReopen;
extern const Command kNote;
extern const Command kLink;
extern const Command kMerge;
extern const Command kSplit;
extern const Command kRegroup;
extern const Command kForget;
extern const Command kDb;
extern const Command kRun;
extern const Command kCapture;
extern const Command kDoctor;
extern const Command kServe;
extern const Command kSymbols;
extern const Command kAddr2line;

}  // namespace crashfold::cli
