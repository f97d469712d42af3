#pragma once

#include <string>

#include "os/descriptor.h"

namespace crashfold {

/// A stream connection to the socket at `path`. If there is none, it is empty and `errno` says why.
Descriptor connect_unix(const std::string& path);

/// Listens at `path`, which only this user may open. A socket that a dead process left there is
/// replaced; a live one, or any other file, throws `Error`.
Descriptor listen_unix(const std::string& path);

}  // namespace crashfold
