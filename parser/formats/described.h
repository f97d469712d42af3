#pragma once

#include "parser/descriptions.h"

namespace crashfold::formats {

/// Makes `format` read what `printer` describes. The printer must outlive it.
void describe(const Printer& printer, Format& format);

}  // namespace crashfold::formats
