#pragma once

// A bundle's file is the line that would submit its crashes to a daemon, in gzip.

#include <string>
#include <string_view>

#include "proto/requests.h"

namespace crashfold {

constexpr size_t kMaxBundleBytes = 64 << 20;  ///< Unpacked.

/// A warning on each sample of a bundle: its file names didn't come from a binary that we read.
constexpr std::string_view kSymbolizedElsewhere = "symbolized by the bundle's sender";

/// With its newline.
std::string submit_line(const Submit& crashes);
/// Throws `Error` if the line is damaged or cut short, and `FromNewerRelease` if it may not be.
Submit read_submit(std::string_view line);

std::string pack_bundle(const Submit& crashes);

/// Whether an unpacked file's first bytes are those of a bundle.
bool begins_bundle(std::string_view head);

/// As `read_submit`, for another's file.
Submit read_bundle(std::string_view line);

}  // namespace crashfold
