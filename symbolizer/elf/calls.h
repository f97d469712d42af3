#pragma once

#include "symbolizer/elf/elf_file.h"

namespace crashfold {

/// Whether the bytes before `address` can be a call: an indirect one, or a direct one into code.
/// Knows x86, aarch64 and little-endian POWER; of any other code it says yes.
bool ends_call(const ElfFile& file, Address address);

/// The code from the last function that `.eh_frame_hdr` lists before `address` to its next.
std::optional<Routine> routine_around(const ElfFile& file, Address address);

/// How many direct x86 calls go to `function`, up to `most`.
int count_calls(const ElfFile& file, Address function, int most);

}  // namespace crashfold
