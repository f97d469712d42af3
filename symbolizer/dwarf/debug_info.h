#pragma once

#include <memory>
#include <mutex>

#include "symbolizer/dwarf/split.h"
#include "symbolizer/dwarf/unit_table.h"

namespace crashfold::dwarf {

/// The DWARF of one file. Safe from any thread. A damaged unit answers nothing; the others still
/// do.
class DebugInfo {
 public:
  /// Indexes the units by their own ranges, since clang writes no `.debug_aranges`.
  /// `supplement` is the file that dwz made, if there is one.
  explicit DebugInfo(Sections sections, const Sections* supplement = nullptr,
                     FindSplit find_split = {});

  /// Builds the table of the unit that covers `address`, the first time that it is needed.
  [[nodiscard]] InlineChain lookup(Address address) const;
  /// Sorted: the addresses at which `lookup` may change its answer. Builds every table.
  [[nodiscard]] std::vector<Address> edges() const;
  [[nodiscard]] std::string damage() const;

 private:
  struct Span {
    Range range;
    std::uint32_t unit;
  };
  /// What is built for a unit on first use.
  struct Lazy {
    std::once_flag has_table;
    std::unique_ptr<SplitUnit> split;
    std::unique_ptr<UnitTable> table;
  };
  struct LazyNesting {
    std::once_flag is_read;
    Nesting nesting;
  };

  void index_units();
  /// Null unless the unit is split and that part can be had.
  const Unit* split_part_of(const Unit& unit, Lazy& lazy) const;
  const Nesting& nesting_of(const Unit& unit) const;
  /// Runs `read`, and notes the damage if it throws.
  void attempt(const std::function<void()>& read) const;

  mutable std::mutex damage_mutex_;
  mutable std::string damage_;
  Sections sections_;
  Sections supplement_sections_;
  Units supplement_;
  Units units_;
  FindSplit find_split_;
  std::vector<Span> spans_;  ///< Sorted and disjoint.
  mutable std::vector<Lazy> lazy_;
  mutable std::mutex nestings_mutex_;
  mutable std::map<const Unit*, LazyNesting> nestings_;
};

}  // namespace crashfold::dwarf
