#pragma once

// Open files that travel over a Unix socket. They show a binary to a process that couldn't open it
// by name: it is private, in a container, or deleted.

#include <sys/types.h>

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "os/descriptor.h"

namespace crashfold {

using SharedFiles = std::vector<std::shared_ptr<const Descriptor>>;

/// As many as Linux takes in one message.
constexpr size_t kMaxPassedFiles = 253;

/// As `recv`. Adds to `files` those that came with the bytes and are regular files open for
/// reading; any other descriptor proves no right to read, and is closed.
ssize_t receive_with_files(int socket, std::span<char> buffer, SharedFiles& files);

/// Sends all of `data`, with the first `kMaxPassedFiles` of `files`. Errors name `what`.
void send_with_files(int socket, std::string_view data, const SharedFiles& files,
                     std::string_view what);

/// Equal for descriptors of one file.
std::pair<dev_t, ino_t> identity_of(const Descriptor& file);

}  // namespace crashfold
