#pragma once

#include "symbolizer/dwarf/units.h"

namespace crashfold::dwarf {

/// An index that stands for nothing.
constexpr std::uint32_t kNone = 0xffffffff;

/// A unit's line program, run to its end.
struct Lines {
  /// Holds up to the next row's address. In a gap, `file` is `kNone`.
  struct Row {
    Address address;
    std::uint32_t file;
    std::uint32_t line;
  };

  std::vector<std::string> files;  ///< Whole paths, by the numbers that the unit uses.
  std::vector<Row> rows;           ///< By address, without discarded code.
};

/// Throws `Error` on damage.
Lines read_lines(const Unit& unit);

}  // namespace crashfold::dwarf
