#pragma once

#include "symbolizer/dwarf/units.h"
#include "symbolizer/elf/elf_file.h"

namespace crashfold {

/// The sections of DWARF that look-ups need, inflated side by side. Those that aren't compressed
/// stay in the file's mapping, so the file must outlive this.
class InflatedDwarf {
 public:
  enum class Part : std::uint8_t {
    whole,
    split,  ///< The `.dwo` sections.
    abbreviations,
  };

  /// Throws `Error` if a section is damaged or too large.
  explicit InflatedDwarf(const ElfFile& file, Part part = Part::whole);

  [[nodiscard]] const dwarf::Sections& sections() const { return sections_; }

 private:
  Mapping memory_;
  dwarf::Sections sections_;
};

/// The symbol table that `file` keeps compressed in `.gnu_debugdata`, known as MiniDebugInfo.
/// Throws `Error` if it is damaged or too large.
std::optional<ElfFile> mini_debug_info(const ElfFile& file);

}  // namespace crashfold
