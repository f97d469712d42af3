#pragma once

#include <memory>

#include "input/stream.h"

namespace crashfold {

/// The core in one of Apport's reports, still in gzip. Of a report that has none, its own text.
std::unique_ptr<Stream> core_of_apport(Stream& report);

}  // namespace crashfold
