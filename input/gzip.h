#pragma once

#include <memory>

#include "input/stream.h"

namespace crashfold {

/// The contents of the gzip members in `packed`, which must outlive the result. This is zlib's
/// work because libarchive doesn't check gzip's checksums, and would let damage pass as text.
std::unique_ptr<Stream> gunzip(Stream& packed);

}  // namespace crashfold
