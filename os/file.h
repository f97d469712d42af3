#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "os/descriptor.h"

namespace crashfold {

using Path = std::filesystem::path;

/// Opens a path that came from untrusted text. Throws `Error` for anything but a regular file, and
/// doesn't open it: opening a FIFO blocks, and opening a device can act on it.
Descriptor open_regular(const Path& path);

/// The contents of a regular file. Throws `Error` if there are more than `limit` bytes.
std::string read_file(const Path& path, size_t limit);
/// The same for one that is open already.
std::string read_file(const Descriptor& file, const Path& path, size_t limit);

/// Replaces `path` so that a reader, or a crash, sees the old contents or all of the new.
void write_file_atomically(const Path& path, std::string_view data);

}  // namespace crashfold
