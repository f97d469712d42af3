#pragma once

#include "symbolizer/dwarf/units.h"
#include "symbolizer/elf/elf_file.h"

namespace crashfold {

/// The sections of DWARF that look-ups need, inflated side by side. Those that aren't compressed
/// stay in the file's mapping, so the file must outlive this.
class InflatedDwarf {
 public:
  /// Throws `Error` if a section is damaged or too large.
  explicit InflatedDwarf(const ElfFile& file);

  [[nodiscard]] const dwarf::Sections& sections() const { return sections_; }

 private:
  Mapping memory_;
  dwarf::Sections sections_;
};

}  // namespace crashfold
