#pragma once

#include "symbolizer/dwarf/lines.h"

namespace crashfold::dwarf {

/// Which namespace, type or function each entry of a unit lies in.
struct Nesting {
  struct Container {
    Range extent;  ///< In `.debug_info`, with its children.
    std::uint32_t parent;
  };
  std::vector<Container> containers;  ///< By offset.

  /// The offset of the innermost one around the entry at `offset`.
  [[nodiscard]] std::optional<std::uint64_t> around(std::uint64_t offset) const;
};

/// A function's code, or an inlined call.
struct Scope {
  std::uint32_t function;
  std::uint32_t parent;  ///< The scope that it is inlined into, which comes earlier; or `kNone`.
  std::uint32_t call_file;
  std::uint32_t call_line;
};

/// What one walk over a unit's entries finds.
struct Outline {
  struct Cover {
    Range range;
    std::uint32_t scope;
  };

  std::vector<std::uint64_t> functions;  ///< The entries that describe them, each once.
  std::vector<Scope> scopes;
  std::vector<Cover> covers;
  Nesting nesting;
};

/// Throws `Error` on damage.
Outline read_outline(const Unit& unit);

}  // namespace crashfold::dwarf
