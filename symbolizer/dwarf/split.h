#pragma once

// Split DWARF, in GNU's layout for version 4 and in version 5's. The binary keeps the lines and a
// skeleton of each unit; the entries are in a `.dwo` file each, or together in a `.dwp` package.

#include <functional>

#include "symbolizer/dwarf/units.h"

namespace crashfold::dwarf {

/// What a binary says about a unit that is kept elsewhere.
struct Skeleton {
  std::uint64_t id = 0;
  std::string file;
  std::string folder;  ///< Where the compiler ran.
};

/// Gives the sections that hold the split unit with this id, or throws `Error` with the reason.
/// Is called from any thread.
using FindSplit = std::function<Sections(std::uint64_t id)>;

/// Tells from the abbreviations alone. These four throw `Error` on damage.
bool has_skeletons(const Sections& sections);
std::vector<Skeleton> skeletons_of(const Sections& sections);
/// The parts of a package's sections that belong to one unit, if it has that.
std::optional<Sections> slice_package(Sections package, std::uint64_t id);
bool holds_unit(const Sections& split, std::uint64_t id);

/// A split unit, joined with the addresses that its skeleton's file has for it.
class SplitUnit {
 public:
  /// Throws `Error` on damage.
  SplitUnit(Sections split, const Unit& skeleton);

  [[nodiscard]] const Unit& unit() const { return unit_; }

 private:
  std::string damage_;
  Sections sections_;
  Units units_;
  Unit unit_;
};

}  // namespace crashfold::dwarf
