#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "parser/format.h"

namespace crashfold {

/// A regular expression whose named groups say what a line gives to a crash; see docs/printers.md.
/// What stands before a `\n` in it must match the line above. It is compiled on first use.
class LinePattern {
 public:
  explicit LinePattern(std::string expression);

  /// Throws `Error` for a bad expression or an unknown group.
  void check() const;

  /// Fills in `piece` as one of `kind`, if the line matches.
  bool read(std::string_view line, std::string_view above, Piece::Kind kind, Piece& piece) const;

 private:
  struct Compiled;
  [[nodiscard]] const Compiled& compiled() const;

  std::string expression_;
  std::shared_ptr<Compiled> compiled_;
};

/// The trace's latest line, unless other text has come since.
std::string_view line_above(const Trace* trace);

}  // namespace crashfold
