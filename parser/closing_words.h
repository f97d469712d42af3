#pragma once

#include <deque>
#include <functional>

#include "parser/draft.h"
#include "proto/job.h"

namespace crashfold {

/// Keeps the end of a job's log, and reads the plain words there: the verdict of a launcher that we
/// don't know, and the complaints of a program that printed no stack.
class ClosingWords {
 public:
  using Verdicts = std::function<void(Crash&& witness, std::uint64_t offset)>;

  void feed(std::string_view bytes);
  /// Its lines have been read as a crash.
  void pass_over(const Draft& draft);

  std::vector<Remark> read(const Verdicts& verdicts);

 private:
  std::string tail_;
  std::uint64_t start_ = 0;  ///< Of the tail in the log.
  std::uint64_t lines_before_ = 0;
  std::deque<std::pair<std::uint64_t, std::uint64_t>> traces_;  ///< Their first and last newlines.
};

}  // namespace crashfold
