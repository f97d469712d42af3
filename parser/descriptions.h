#pragma once

// Printers, deaths and secondary errors as data.

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "parser/format.h"
#include "parser/line_pattern.h"
#include "proto/pattern.h"

namespace crashfold {

/// What a printer and a death have in common.
struct Description {
  std::string name;
  std::vector<std::string> markers;
  Cause cause;    ///< Holds where its lines don't say otherwise.
  Format format;  ///< It points into this description.
};

/// A simple printer of stacks.
struct Printer : Description {
  std::vector<std::pair<Piece::Kind, LinePattern>>
      lines;                         ///< In the order in which they are tried.
  std::vector<LinePattern> above;    ///< For the message, among the lines above the trace.
  std::vector<LinePattern> ignored;  ///< A report with such a line is no crash.
  std::string thrown;
  bool adjusted = false;  ///< Its addresses are inside their calls, and not past them.
  bool outermost_first = false;
  bool handled = false;   ///< The program goes on after it, unless it chooses not to.
  bool headless = false;  ///< Its frames can't be mistaken, so they need no line above them.
};

/// Words that tell of a death, with or without a stack below them.
struct Death : Description {
  std::vector<LinePattern> lines;
  std::vector<LinePattern> more;  ///< Later lines, each read at most once.
  bool needs_more = false;        ///< The first line alone is no death.
  bool yields = false;            ///< It is secondary if another failure explains it.
  bool witness = false;           ///< Another process prints them.
  bool alone = true;              ///< Otherwise they only explain a stack that follows.
  Aftermath aftermath = Aftermath::none;
};

/// An error that follows from another process's failure.
struct SecondaryError {
  Pattern words;  ///< In "SIGNAL exception: message".
  Aftermath aftermath = Aftermath::lost_peer;
};

/// Plain words, which count only near the end of a job's log.
struct Wording {
  enum class Meaning : std::uint8_t { nothing, success, verdict, fatal, error };

  Meaning meaning = Meaning::nothing;
  std::vector<LinePattern> lines;
  std::string fault;
};

/// What files of printers hold; see docs/printers.md. Nothing in it ever moves.
struct Descriptions {
  std::deque<Printer> printers;
  std::deque<Death> deaths;
  std::vector<SecondaryError> secondary_errors;
  std::vector<Wording> wordings;

  /// Adds what `toml` describes. Throws `Error` with `origin` and the line for a mistake; a
  /// pattern's are found only with `checks_patterns`, since compiling all takes milliseconds.
  void read(std::string_view toml, std::string_view origin, bool checks_patterns);
};

}  // namespace crashfold
