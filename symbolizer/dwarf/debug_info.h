#pragma once

#include <memory>
#include <mutex>

#include "symbolizer/dwarf/unit_table.h"

namespace crashfold::dwarf {

/// The DWARF of one file. Safe from any thread. A damaged unit answers nothing; the others still
/// do.
class DebugInfo {
 public:
  /// Indexes the units by their own ranges, since clang writes no `.debug_aranges`.
  explicit DebugInfo(Sections sections);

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
    std::once_flag has_table, has_nesting;
    std::unique_ptr<UnitTable> table;
    Nesting nesting;
  };

  void index_units();
  const Nesting& nesting_of(const Unit& unit) const;
  /// Runs `read`, and notes the damage if it throws.
  void attempt(const std::function<void()>& read) const;

  mutable std::mutex damage_mutex_;
  mutable std::string damage_;
  Sections sections_;
  Units units_;
  std::vector<Span> spans_;  ///< Sorted and disjoint.
  mutable std::vector<Lazy> lazy_;
};

}  // namespace crashfold::dwarf
