#pragma once

#include <deque>
#include <span>
#include <string>

#include "parser/draft.h"
#include "parser/line.h"
#include "parser/recognizer.h"
#include "proto/text.h"

namespace crashfold {

/// The latest lines that no format claimed. A failure's message is among them.
class Strays {
 public:
  void add(const Line& line, const Reading& reading, std::string_view text, std::uint64_t number,
           DraftPtr death);
  void clear() { lines_.clear(); }
  /// Lines that said nothing about one trace say nothing about a later one.
  void forget(const std::string& writer);
  [[nodiscard]] bool has_lines_of(const std::string& writer) const;
  /// Notes the line with a date and time that stands right above `draft`, as a logger's does above
  /// the trace that it prints. A time in the trace's own `prefix` comes first.
  void read_stamp(Draft& draft, std::string_view prefix) const;

  /// A prefix is learnt from a trace, after the lines above it have gone by.
  void resplit(const Recognizer& recognizer);

  /// Sets `draft.preamble` from its writer's lines. A line serves one trace. Returns how many
  /// lines the preamble spans.
  size_t read_preamble(Draft& draft, bool takes_last_words, bool is_headless);

 private:
  struct Stray {
    Line line;
    size_t body_start = 0;
    std::string writer;
    std::uint64_t number = 0;
    DraftPtr death;  ///< If the line is a part of one.

    [[nodiscard]] std::string_view body() const {
      return trim(std::string_view(line.text).substr(body_start));
    }
  };

  [[nodiscard]] std::string_view running_test(std::span<const size_t> own) const;
  size_t read_last_words(std::span<const size_t> own, Draft& draft) const;
  std::deque<Stray> lines_;
};

}  // namespace crashfold
