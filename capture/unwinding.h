#pragma once

#include <string>
#include <vector>

#include "symbolizer/symbolizer.h"

namespace crashfold::capture {

/// What crashfold-unwind is asked, as JSON in its one argument.
struct Unwinding {
  std::int64_t pid = 0;  ///< A live process, or 0 for the dump on its standard input.
  bool values = false;
  SymbolPaths symbols;
  std::vector<std::uint64_t> gaps;  ///< Of the dump; see unwind/sieve.h.

  static void fields(auto& self, auto& field) {
    field("pid", self.pid);
    field("values", self.values);
    field("symbols", self.symbols);
    field("gaps", self.gaps);
  }
};

}  // namespace crashfold::capture
