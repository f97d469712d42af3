#pragma once

#include <deque>
#include <functional>

#include "symbolizer/dwarf/outline.h"

namespace crashfold::dwarf {

struct Function {
  std::string_view name;  ///< The linkage name, or else the source's name with its scopes.
  bool noreturn = false;
};

using NestingOf = std::function<const Nesting&(const Unit&)>;

/// Describes the function whose entry is at `offset`. A name that has to be put together is kept in
/// `names`. Throws `Error` on damage.
Function read_function(const Units& units, std::uint64_t offset, const NestingOf& nesting_of,
                       std::deque<std::string>& names);

}  // namespace crashfold::dwarf
