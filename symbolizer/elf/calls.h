#pragma once

#include "symbolizer/elf/elf_file.h"

namespace crashfold {

/// Whether the bytes before `address` can be a call: an indirect one, or a direct one into code.
/// Knows x86, aarch64 and little-endian POWER; of any other code it says yes.
bool ends_call(const ElfFile& file, Address address);

}  // namespace crashfold
