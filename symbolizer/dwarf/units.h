#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "symbolizer/dwarf/entries.h"
#include "symbolizer/image.h"

namespace crashfold::dwarf {

/// The inflated `.debug_*` sections of one file, and where that file has code.
struct Sections {
  std::string_view info, abbrev, str, line_str, str_offsets, addr, line, ranges, rnglists;
  std::string_view cu_index;        ///< Of a `.dwp` package.
  std::string_view supplement_str;  ///< The strings of the file that dwz made.
  bool is_split = false;            ///< They are from a `.dwo` or `.dwp` file.
  std::vector<Range> code;          ///< Sorted.

  /// Linkers leave the debug info of discarded functions in place, at an address like 0 or -1.
  [[nodiscard]] bool is_kept(Address address) const {
    const auto after = std::ranges::upper_bound(code, address, {}, &Range::begin);
    return after != code.begin() && after[-1].covers(address);
  }
};

/// Set in a reference that leads into the file that dwz made.
constexpr std::uint64_t kInSupplement = std::uint64_t{1} << 63;

class Units;

/// A compilation unit, which gives its entries' values their meaning. Damage throws `Error`.
struct Unit {
  const Units* file = nullptr;
  const Sections* sections = nullptr;
  const Abbreviations* abbreviations = nullptr;
  Encoding encoding;
  Range extent;  ///< In `.debug_info`.
  std::uint64_t root_offset = 0;
  Entry root;

  [[nodiscard]] Value& root_value(Attribute attribute) {
    return root.values[static_cast<size_t>(attribute)];
  }
  [[nodiscard]] Cursor cursor_at(std::uint64_t offset) const {
    return {sections->info.substr(0, extent.end), offset};
  }
  [[nodiscard]] Entry entry_at(std::uint64_t offset) const;

  /// Empty if it is absent, or kept in a file that is missing.
  [[nodiscard]] std::string_view string(Value value) const;
  [[nodiscard]] Address address(Value value) const;
  [[nodiscard]] Address indexed_address(std::uint64_t index) const;
  /// The offset in `.debug_info` that `value` refers to, unless that file is missing.
  [[nodiscard]] std::optional<std::uint64_t> reference(Value value) const;
};

/// The units of one file.
class Units {
 public:
  /// Reads each unit's header and root. Leaves out those that are damaged, and sets `damage`.
  Units(const Sections& sections, std::string& damage, const Units* supplement = nullptr);
  Units(const Units&) = delete;
  Units& operator=(const Units&) = delete;

  [[nodiscard]] const std::vector<Unit>& all() const { return all_; }
  [[nodiscard]] const Units* supplement() const { return supplement_; }
  /// The unit, here or in the supplement, that a reference from this file leads into.
  [[nodiscard]] const Unit& holding(std::uint64_t offset) const;

 private:
  void add(Unit unit, Cursor header);
  const Abbreviations& table_at(std::uint64_t offset, const Unit& unit);

  const Units* supplement_;
  std::vector<Unit> all_;
  std::map<std::pair<std::uint64_t, Encoding>, Abbreviations> tables_;
  std::uint64_t table_bytes_ = 0;
};

}  // namespace crashfold::dwarf
