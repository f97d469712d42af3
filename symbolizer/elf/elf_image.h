#pragma once

#include "symbolizer/dwarf/split.h"
#include "symbolizer/elf/elf_file.h"

namespace crashfold {

struct UnwindRule {
  Address start = ~Address{0};
  Address end = 0;
  bool is_signal = false;
};

/// An image that can also say where its answers change, which is what it takes to index it.
class SurveyedImage : public Image {
 public:
  [[nodiscard]] virtual std::vector<Range> code() const = 0;
  [[nodiscard]] virtual UnwindRule rule_at(Address address) const = 0;
  /// Sorted. `lookup` answers alike from each up to the next. Reads all of the debug info.
  [[nodiscard]] virtual std::vector<Address> edges() const = 0;
};

/// The other files that a module's DWARF refers to.
struct Companions {
  std::optional<ElfFile> supplement;  ///< What dwz has moved out of it.
  dwarf::FindSplit find_split;
  std::string missing;  ///< Why there is no supplement, if there should be one.
};

/// An image that answers from the files themselves, and reads each part when it is first needed.
/// `debug` is the separate debug file of `binary`, if it has one.
std::unique_ptr<Image> make_elf_image(ElfFile binary, std::optional<ElfFile> debug,
                                      Companions companions = {});

}  // namespace crashfold
