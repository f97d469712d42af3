#pragma once

#include "symbolizer/elf/elf_image.h"
#include "symbolizer/locate.h"

namespace crashfold {

/// Finds the dwz, `.dwp` and `.dwo` files that the DWARF of `file` refers to, and adds each path
/// that it tries to `opened.sources`. A `.dwo` file is opened only when its unit is needed.
/// `file` is at `path`, and is the module at `binary` or its debug file. No file makes it throw.
Companions find_companions(const SymbolPaths& paths, const Path& binary, const Path& path,
                           const ElfFile& file, OpenedImage& opened);

}  // namespace crashfold
