#pragma once

#include <deque>
#include <string_view>

#include "parser/draft.h"
#include "parser/recognizer.h"

namespace crashfold {

/// Reads the words of deaths in the lines that no format claimed.
class LastWords {
 public:
  /// The death that `text`, a part of `line`, begins or says more about. Null if there is none.
  DraftPtr read(const Line& line, const Reading& reading, std::string_view text,
                std::uint64_t number);

  void clear() { unfinished_.clear(); }

 private:
  DraftPtr read_more(const Line& line, const Reading& reading, std::string_view text);

  std::deque<DraftPtr> unfinished_;  ///< Those that may get more lines.
};

/// Whether this line would be a crash by itself.
bool tells_of_death(std::string_view text, const MarkerHits& markers);

/// Reads words that only explain a stack, from a line above one. Some count only right above it.
bool read_explanation(std::string_view text, bool is_right_above, Piece& piece);

}  // namespace crashfold
