#pragma once

#include "symbolizer/dwarf/units.h"

namespace crashfold::dwarf {

/// Reads the addresses that entries cover. Throws `Error` on damage, which includes entries that
/// between them go over the same lists again and again.
class RangeReader {
 public:
  explicit RangeReader(const Sections& sections);

  /// Without empty ranges and those of discarded code. Valid until the next call.
  std::span<const Range> read(const Unit& unit, const Entry& entry);

 private:
  void read_pairs(const Unit& unit, std::uint64_t offset);
  void read_list(const Unit& unit, std::uint64_t offset);
  void add(Address begin, Address end);
  void spend();

  const Sections& sections_;
  std::uint64_t budget_;
  std::vector<Range> ranges_;
};

}  // namespace crashfold::dwarf
