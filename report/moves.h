#pragma once

#include "proto/late_symbols.h"
#include "report/terminal.h"

namespace crashfold::report {

/// A table of the crashes that changed groups. Empty if none did.
std::string moves_table(const Moves& moves, const Style& style);

/// What late symbols did to the stored crashes. Empty if nothing.
std::string late_symbols_text(const Moves& moves, const Style& style);

std::string missing_text(const MissingModules& missing, const Style& style);

}  // namespace crashfold::report
