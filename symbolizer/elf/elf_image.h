#pragma once

#include "symbolizer/elf/elf_file.h"

namespace crashfold {

/// An image that answers from the files themselves, and reads each part when it is first needed.
/// `debug` is the separate debug file of `binary`, if it has one.
std::unique_ptr<Image> make_elf_image(ElfFile binary, std::optional<ElfFile> debug);

}  // namespace crashfold
