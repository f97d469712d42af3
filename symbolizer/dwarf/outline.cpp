#include "symbolizer/dwarf/outline.h"

#include <unordered_map>

#include "symbolizer/dwarf/ranges.h"

namespace crashfold::dwarf {
namespace {

constexpr size_t kMaxDepth = 4096;

bool is_container(std::uint16_t tag) {
  return tag == DW_TAG_subprogram || tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
         tag == DW_TAG_namespace || tag == DW_TAG_union_type;
}

/// Visits every entry. No subtree is skipped: local classes, and all of Rust's types, hold code.
class Walk {
 public:
  explicit Walk(const Unit& unit) : unit_(unit), ranges_(*unit.sections) {}

  Outline run() && {
    const Abbreviations& abbreviations = *unit_.abbreviations;
    auto& containers = outline_.nesting.containers;
    std::vector<Level> above;
    Level level;
    for (Cursor cursor = unit_.cursor_at(unit_.root_offset); !cursor.done();) {
      const std::uint64_t offset = cursor.offset();
      const Abbreviation* layout = abbreviations.next(cursor);
      if (layout == nullptr) {
        if (above.empty()) break;
        if (level.container != above.back().container) {
          containers[level.container].extent.end = offset;
        }
        level = above.back();
        above.pop_back();
        continue;
      }
      Level inner = level;
      if (layout->tag == DW_TAG_subprogram) inner.scope = kNone;
      // An inlined call in no scope belongs to a function that the linker discarded.
      const bool is_scope = layout->tag == DW_TAG_subprogram ||
                            (layout->tag == DW_TAG_inlined_subroutine && level.scope != kNone);
      if (is_scope && layout->has_addresses) {
        inner.scope = add_scope(offset, abbreviations.read(cursor, *layout), inner.scope);
      } else {
        abbreviations.skip(cursor, *layout);
      }
      if (!layout->has_children) continue;
      if (is_container(layout->tag)) {
        inner.container = static_cast<std::uint32_t>(containers.size());
        containers.push_back({{offset, unit_.extent.end}, level.container});
      }
      if (above.size() == kMaxDepth) fail("entries nest over {} deep", kMaxDepth);
      above.push_back(level);
      level = inner;
    }
    return std::move(outline_);
  }

 private:
  struct Level {
    std::uint32_t scope = kNone;
    std::uint32_t container = kNone;
  };

  std::uint32_t add_scope(std::uint64_t offset, const Entry& entry, std::uint32_t parent) {
    const std::span<const Range> ranges = ranges_.read(unit_, entry);
    // GCC gives some calls no addresses of their own, and yet their children have some.
    if (ranges.empty() && parent == kNone) return kNone;
    const auto scope = static_cast<std::uint32_t>(outline_.scopes.size());
    for (const Range& range : ranges) outline_.covers.push_back({range, scope});
    if (parent != kNone) offset = unit_.reference(entry[Attribute::origin]).value_or(offset);
    const auto [function, is_new] = numbers_.try_emplace(offset, outline_.functions.size());
    if (is_new) outline_.functions.push_back(offset);
    const Value file = entry[Attribute::call_file];
    outline_.scopes.push_back({function->second, parent,
                               file ? static_cast<std::uint32_t>(file.raw) : kNone,
                               static_cast<std::uint32_t>(entry[Attribute::call_line].raw)});
    return scope;
  }

  const Unit& unit_;
  RangeReader ranges_;
  Outline outline_;
  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;  ///< Of functions, by offset.
};

}  // namespace

std::optional<std::uint64_t> Nesting::around(std::uint64_t offset) const {
  const auto next = std::ranges::lower_bound(
      containers, offset, {}, [](const Container& container) { return container.extent.begin; });
  if (next == containers.begin()) return std::nullopt;
  for (const Container* at = &next[-1];; at = &containers[at->parent]) {
    if (at->extent.covers(offset)) return at->extent.begin;
    if (at->parent == kNone) return std::nullopt;
  }
}

Outline read_outline(const Unit& unit) { return Walk(unit).run(); }

}  // namespace crashfold::dwarf
