#pragma once

#include "os/file.h"
#include "symbolizer/elf/mapping.h"
#include "symbolizer/index/reader.h"

namespace crashfold::index {

/// An index on disk.
struct File {
  /// Reads the header only. Throws `Error`, which names `where`.
  File(const Descriptor& file, Path where);

  Path path;
  Mapping memory;
  Reader reader;
};

/// An image that looks up in `index` unless `elf`, which is the same build or null, knows more.
/// Once the index proves damaged, `elf` answers, or nothing does, and `damage` says so.
std::shared_ptr<const Image> make_indexed_image(std::unique_ptr<const File> index,
                                                std::shared_ptr<const Image> elf);

/// For an index that couldn't even be opened: `elf`, with `damage` saying so.
std::shared_ptr<const Image> with_damage(std::shared_ptr<const Image> elf, std::string damage);

}  // namespace crashfold::index
