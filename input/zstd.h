#pragma once

#include <memory>

#include "input/stream.h"

namespace crashfold {

/// The contents of the zstd frames in `packed`, which must outlive the result. This is libzstd's
/// work because libarchive refuses the windows of `zstd --long`.
std::unique_ptr<Stream> unzstd(Stream& packed);

}  // namespace crashfold
