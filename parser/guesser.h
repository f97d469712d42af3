#pragma once

#include <deque>
#include <span>
#include <string_view>

#include "parser/line.h"
#include "parser/recognizer.h"

namespace crashfold {

/// Decides which lines are read by their looks alone; see formats/guess.cpp.
class Guesser {
 public:
  /// A run of frames begins within this many lines of a failure's words.
  static constexpr size_t kReach = 8;

  Guesser(const Assembler& assembler, const Recognizer& recognizer)
      : assembler_(assembler), recognizer_(recognizer) {}

  /// Takes each line in turn, as the first of `ahead`, and may change how it was read.
  void reconsider(const std::deque<Line>& ahead, Reading& reading);

  /// Takes each line as it arrives, far earlier. Returns whether it may be a guessed frame.
  bool foresee(const Line& line);

 private:
  [[nodiscard]] bool begins_run(const std::deque<Line>& ahead, const Reading& reading) const;

  const Assembler& assembler_;
  const Recognizer& recognizer_;
  size_t lines_in_reach_ = 0;
  size_t lines_announced_ = 0;
  size_t lines_foreseen_ = 0;
};

/// Whether the line may be a frame of an unknown printer, if the words of a failure stand above it.
bool looks_like_frame(std::string_view line, bool is_announced);

}  // namespace crashfold
