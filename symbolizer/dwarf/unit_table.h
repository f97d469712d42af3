#pragma once

#include "symbolizer/dwarf/functions.h"

namespace crashfold::dwarf {

/// All that look-ups need of one unit, flat and immutable: a binary search, then a walk up scopes.
struct UnitTable {
  /// Holds up to the next row's address. `scope` and `file` may be `kNone`.
  struct Row {
    Address address;
    std::uint32_t scope;
    std::uint32_t file;
    std::uint32_t line;
  };

  std::vector<Row> rows;
  std::vector<Scope> scopes;
  std::vector<Function> functions;
  std::vector<std::string> files;
  std::deque<std::string> names;  ///< Those of `functions` that no section holds.

  [[nodiscard]] InlineChain lookup(Address address) const;
};

/// `entries` is `unit` itself, or its split part. `nesting_of` is asked only about other units,
/// which link-time optimization refers to. Throws `Error` on damage.
UnitTable build_table(const Unit& unit, const Unit& entries, const NestingOf& nesting_of);

}  // namespace crashfold::dwarf
