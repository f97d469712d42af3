#pragma once

#include <map>

#include "symbolizer/elf/elf_file.h"

namespace crashfold {

/// Functions with the same code, of which the linker kept one copy. Debug info describes just one
/// of them, which need not be the one that was called.
struct Folded {
  Address begin = 0;
  std::string names;  ///< All of them, in order: "mesh::Cell::area|mesh::Face::area".
};
using FoldedFunctions = std::map<Address, Folded>;  // By where they end.

/// Whether its linker is one that can fold identical code.
bool may_fold_code(const ElfFile& file);

/// `functions` are by address.
FoldedFunctions find_folded(std::span<const Symbol> functions);

}  // namespace crashfold
