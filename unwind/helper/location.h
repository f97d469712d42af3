#pragma once

#include <elfutils/libdw.h>

#include <functional>
#include <span>

#include "unwind/helper/walker.h"

namespace crashfold::unwind {

/// A frame in which DWARF's expressions are evaluated.
struct Activation {
  Process& process;
  const Registers& registers;
  Address bias = 0;
  Address pc = 0;  ///< Inside its instruction, and in its module's terms.
  std::optional<Address> stack_top;
  Dwarf_Die* function = nullptr;
  /// What a register held as the function was entered, if its caller can tell.
  std::function<std::optional<Address>(unsigned number)> entry_value;
};

/// Where a variable is: in memory, or else just its bytes.
struct Whereabouts {
  std::optional<Address> address;
  std::string bytes;
  std::vector<bool> is_known;  ///< For each of those, since only some pieces may be left.
};

/// Nothing if the variable is optimized out here.
std::optional<Whereabouts> locate(const Activation& frame, Dwarf_Attribute& location);

/// The number that an expression gives, such as a call site's value.
std::optional<Address> evaluate(const Activation& frame, Dwarf_Attribute& expression);

/// The register, if that is all that an expression names.
std::optional<unsigned> register_named(std::span<const Dwarf_Op> operations);

}  // namespace crashfold::unwind
