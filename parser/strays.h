#pragma once

#include <deque>
#include <string>

#include "parser/draft.h"
#include "parser/line.h"
#include "parser/recognizer.h"

namespace crashfold {

/// The latest lines that no format claimed. A failure's message is among them.
class Strays {
 public:
  void add(const Line& line, const Reading& reading, std::string_view text, std::uint64_t number);
  void clear() { lines_.clear(); }
  /// Lines that said nothing about one trace say nothing about a later one.
  void forget(const std::string& writer);
  [[nodiscard]] bool has_lines_of(const std::string& writer) const;
  /// The line with a date and time that stands right above line `number`, as a logger's does above
  /// the trace that it prints. Empty if there is none.
  [[nodiscard]] std::string stamped_line(const std::string& writer, std::uint64_t number) const;

  /// A prefix is learnt from a trace, after the lines above it have gone by.
  void resplit(const Recognizer& recognizer);

  /// Sets `draft.preamble` from its writer's lines. A line serves one trace. Returns how many
  /// lines the preamble spans.
  size_t read_preamble(Draft& draft);

 private:
  struct Stray {
    Line line;
    size_t body_start = 0;
    std::string writer;
    std::uint64_t number = 0;
  };
  std::deque<Stray> lines_;
};

}  // namespace crashfold
