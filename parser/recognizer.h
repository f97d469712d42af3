#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parser/format.h"
#include "parser/line.h"

namespace crashfold {

class Assembler;

/// A line, as a format read it. The views point into the line.
struct Reading {
  const Format* format = nullptr;  ///< None for other text.
  Piece piece;
  std::string_view prefix;
  std::string_view body;  ///< The rest of the line.
  std::string writer;     ///< Equal for the lines of one process, as far as prefixes tell.
};

/// Finds a line's prefix and the format that reads the rest.
class Recognizer {
 public:
  explicit Recognizer(const Assembler& assembler) : assembler_(assembler) {}

  void read(const Line& line, Reading& reading) const;

  [[nodiscard]] bool may_be_described(const Line& line) const;

  /// Takes the text before the piece's grammar for a prefix, if `neighbour` has one of its shape.
  bool learn_prefix(const Reading& reading, std::string_view neighbour);
  /// The line that was read last, for those that continue it.
  void note_writer(const Reading& reading) { last_writer_ = reading.writer; }

  /// Sets `prefix`, `body` and `writer` alone.
  void split(const Line& line, Reading& reading) const;

 private:
  bool read_body(const Line& line, Reading& reading) const;

  const Assembler& assembler_;
  std::string last_writer_;
  std::vector<std::string> prefixes_;  ///< One example of each shape, the latest last.
};

}  // namespace crashfold
