#pragma once

#include <string>
#include <system_error>
#include <vector>

#include "os/file.h"

namespace crashfold {

/// Creates `path` and its missing parents, for this user alone. Existing ones keep their modes.
void create_private_folder(const Path& path);

/// Sorted. Empty if the folder can't be read.
std::vector<std::string> names_in(const Path& folder);
/// The same, and says why it couldn't be read.
std::vector<std::string> names_in(const Path& folder, std::error_code& error);

}  // namespace crashfold
