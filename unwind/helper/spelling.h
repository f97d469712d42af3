#pragma once

#include "unwind/helper/location.h"

namespace crashfold::unwind {

/// A value as gdb would spell it, or the reason for none.
Variable spell(Process& process, Dwarf_Die type, const Whereabouts& where, bool is_fortran);

/// The type that an entry has, if it has one.
std::optional<Dwarf_Die> type_of(Dwarf_Die& entry);
std::string_view name_of_entry(Dwarf_Die& entry);
std::vector<Dwarf_Die> children_of(Dwarf_Die& entry);

}  // namespace crashfold::unwind
