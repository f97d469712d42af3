#pragma once

#include <map>
#include <string>
#include <vector>

#include "parser/line.h"

namespace crashfold {

/// Mends the lines of `mpirun --tag-output`. It tags each write, not each line, so one rank's line
/// may come in parts, with other ranks' text between them.
class RankTags {
 public:
  static bool has_tag(std::string_view text);

  /// The lines that `line` completes.
  std::vector<Line> mend(const Line& line);
  /// The lines that never got their end.
  std::vector<Line> flush();

 private:
  std::map<std::string, Line> unfinished_;
  size_t unfinished_bytes_ = 0;
};

}  // namespace crashfold
