#pragma once

// Where the files of a module may be, and opening them.

#include <chrono>

#include "os/file.h"
#include "symbolizer/elf/elf_file.h"
#include "symbolizer/image.h"
#include "symbolizer/symbolizer.h"

namespace crashfold {

/// The paths at which the module that a trace prints as `module` may be here, best first.
std::vector<Path> binary_candidates(const SymbolPaths& paths, std::string_view module);

/// Where a shell would look for `module`, if that is a bare name.
std::vector<Path> program_candidates(std::string_view module);

/// The paths of the debug file with this build id, best first.
std::vector<Path> build_id_candidates(const SymbolPaths& paths, std::string_view build_id);

/// Where the file that the debug info of `owner` calls `name` may be here, best first. A relative
/// name counts from `folder`.
std::vector<Path> companion_candidates(const SymbolPaths& paths, const Path& owner,
                                       const Path& folder, const Path& name);

/// Every module and debug file is opened here, and only if `paths.reader` may read it. Throws
/// `Error` with the path and the reason.
ElfFile open_elf(const SymbolPaths& paths, const Path& path,
                 ElfFile::Kind kind = ElfFile::Kind::linked);

/// Changes when the file at `path` is replaced or written to. 0 if there is none.
std::uint64_t stamp_of(const Path& path);

/// A binary joined with its debug file, or the reason that it can't be read.
struct OpenedImage {
  std::shared_ptr<const Image> image;
  std::string failure;
  std::string skipped_debug_file;  ///< Why a debug file that was found is of no use, if none is.
  /// Each path that was tried, whether or not it led anywhere, with its stamp from before then.
  std::vector<std::pair<Path, std::uint64_t>> sources;
  /// When a server may have what it didn't.
  std::chrono::steady_clock::time_point expiry = std::chrono::steady_clock::time_point::max();

  /// Adds `path` to `sources`, and returns its stamp.
  std::uint64_t try_path(const Path& path) {
    return sources.emplace_back(path, stamp_of(path)).second;
  }
};

/// Reads headers only. Looks for a debug file by build id, then by debug link, then on
/// the debuginfod servers.
/// Given `passed`, that is the binary, and `path` only says where its debug file may be.
OpenedImage open_image(const SymbolPaths& paths, const Path& path,
                       const Descriptor* passed = nullptr);

/// The module with this build id, from the debuginfod servers alone. `image` is null if they
/// don't have it, or there are none.
OpenedImage fetch_image(const SymbolPaths& paths, const std::string& build_id);

}  // namespace crashfold
