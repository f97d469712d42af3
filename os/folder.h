#pragma once

#include "os/file.h"

namespace crashfold {

/// Creates `path` and its missing parents, for this user alone. Existing ones keep their modes.
void create_private_folder(const Path& path);

}  // namespace crashfold
