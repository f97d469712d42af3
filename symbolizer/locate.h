#pragma once

// Where the files of a module may be, and opening them.

#include "os/file.h"
#include "symbolizer/image.h"
#include "symbolizer/symbolizer.h"

namespace crashfold {

/// The paths at which the module that a trace prints as `module` may be here, best first.
std::vector<Path> binary_candidates(const SymbolPaths& paths, std::string_view module);

/// Where a shell would look for `module`, if that is a bare name.
std::vector<Path> program_candidates(std::string_view module);

/// The paths of the debug file with this build id, best first.
std::vector<Path> build_id_candidates(const SymbolPaths& paths, std::string_view build_id);

/// Changes when the file at `path` is replaced or written to. 0 if there is none.
std::uint64_t stamp_of(const Path& path);

/// A binary joined with its debug file, or the reason that it can't be read.
struct OpenedImage {
  std::shared_ptr<const Image> image;
  std::string failure;
  std::string skipped_debug_file;  ///< Why a debug file that was found is of no use, if none is.
  /// Each path that was tried, whether or not it led anywhere, with its stamp from before then.
  std::vector<std::pair<Path, std::uint64_t>> sources;
};

/// Reads headers only. Looks for a debug file by build id, then by debug link.
/// Given `passed`, that is the binary, and `path` only says where its debug file may be.
OpenedImage open_image(const SymbolPaths& paths, const Path& path,
                       const Descriptor* passed = nullptr);

}  // namespace crashfold
