#include "symbolizer/dwarf/split.h"

#include <climits>

namespace crashfold::dwarf {
namespace {

const Unit* unit_with_id(const Units& units, std::uint64_t id) {
  const auto found = std::ranges::find_if(units.all(), [&](const Unit& unit) {
    return unit.root[Attribute::dwo_id] && unit.root[Attribute::dwo_id].raw == id;
  });
  return found == units.all().end() ? nullptr : &*found;
}

/// The section that a column of a package's index divides up. Null for those that we don't read.
std::string_view* section_of_column(Sections& sections, std::uint64_t column, bool is_version_5) {
  if (column == DW_SECT_INFO) return &sections.info;
  if (column == DW_SECT_ABBREV) return &sections.abbrev;
  if (column == DW_SECT_STR_OFFSETS) return &sections.str_offsets;
  return column == DW_SECT_RNGLISTS && is_version_5 ? &sections.rnglists : nullptr;
}

std::string_view part_of(std::string_view section, std::uint64_t offset, std::uint64_t size) {
  Cursor(section, offset).skip(size);
  return section.substr(offset, size);
}

}  // namespace

bool has_skeletons(const Sections& sections) {
  for (Cursor table(sections.abbrev, 0); !table.done();) {
    if (table.uleb() == 0) continue;
    table.uleb();   // The tag,
    table.skip(1);  // and whether it has children.
    for (std::uint64_t name = 1; name != 0;) {
      name = table.uleb();
      if (name == DW_AT_dwo_name || name == DW_AT_GNU_dwo_name) return true;
      if (table.uleb() == DW_FORM_implicit_const) table.sleb();
    }
  }
  return false;
}

std::vector<Skeleton> skeletons_of(const Sections& sections) {
  std::string damage;
  const Units units(sections, damage);
  std::vector<Skeleton> skeletons;
  for (const Unit& unit : units.all()) {
    if (!unit.root[Attribute::dwo_name]) continue;
    const auto path = [&](Attribute name) {
      return std::string(unit.string(unit.root[name]).substr(0, PATH_MAX));
    };
    skeletons.push_back(
        {unit.root[Attribute::dwo_id].raw, path(Attribute::dwo_name), path(Attribute::comp_dir)});
  }
  return skeletons;
}

std::optional<Sections> slice_package(Sections package, std::uint64_t id) {
  if (package.cu_index.empty()) return std::nullopt;
  const auto number = [index = package.cu_index](std::uint64_t offset, std::uint64_t size = 4) {
    return Cursor(index, offset).fixed(size);
  };
  const std::uint64_t columns = number(4);
  const std::uint64_t rows = number(8);
  const std::uint64_t slots = number(12);
  const std::uint64_t ids = 16;
  const std::uint64_t row_numbers = ids + 8 * slots;
  const std::uint64_t headings = row_numbers + 4 * slots;

  std::uint64_t row = 0;  // They count from 1.
  for (std::uint64_t probe = 0; probe < slots && row == 0; ++probe) {
    const std::uint64_t slot = (id + probe * (id >> 32 | 1)) & (slots - 1);
    const std::uint64_t candidate = number(row_numbers + 4 * slot);
    if (candidate == 0) break;
    if (number(ids + 8 * slot, 8) == id) row = candidate;
  }
  if (row == 0) return std::nullopt;
  for (std::uint64_t column = 0; column < columns; ++column) {
    const auto cell = [&](std::uint64_t at) {
      return number(headings + 4 * (at * columns + column));
    };
    if (std::string_view* section = section_of_column(package, cell(0), number(0, 2) == 5)) {
      *section = part_of(*section, cell(row), cell(rows + row));
    }
  }
  return package;
}

bool holds_unit(const Sections& split, std::uint64_t id) {
  std::string damage;
  return unit_with_id(Units(split, damage), id) != nullptr;
}

SplitUnit::SplitUnit(Sections split, const Unit& skeleton)
    : sections_(std::move(split)), units_(sections_, damage_) {
  const Unit* found = unit_with_id(units_, skeleton.root[Attribute::dwo_id].raw);
  if (found == nullptr) fail("a split unit is damaged");
  const Sections& linked = *skeleton.sections;
  const std::uint64_t ranges_base = skeleton.root[Attribute::ranges_base].raw;
  sections_.code = linked.code;
  sections_.addr = linked.addr;
  sections_.ranges =
      linked.ranges.substr(std::min<std::uint64_t>(ranges_base, linked.ranges.size()));
  unit_ = *found;
  for (const Attribute inherited : {Attribute::addr_base, Attribute::low_pc}) {
    unit_.root_value(inherited) = skeleton.root[inherited];
  }
}

}  // namespace crashfold::dwarf
