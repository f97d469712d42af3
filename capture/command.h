#pragma once

#include <string>
#include <vector>

namespace crashfold::capture {

/// What `exec` takes. It points into `command`.
std::vector<char*> argv_of(std::vector<std::string>& command);

struct Output {
  int status = 0;    ///< As `waitpid` gives it.
  std::string text;  ///< Its standard output.
};

/// Runs a helper program to its end, and drops its standard error. Throws `Error` if it can't
/// start.
Output output_of(std::vector<std::string> command, int input = -1);

}  // namespace crashfold::capture
