#include "symbolizer/dwarf/units.h"

namespace crashfold::dwarf {

Entry Unit::entry_at(std::uint64_t offset) const {
  Cursor cursor = cursor_at(offset);
  const Abbreviation* layout = abbreviations->next(cursor);
  return layout != nullptr ? abbreviations->read(cursor, *layout) : Entry{};
}

std::string_view Unit::string(Value value) const {
  switch (value.form) {
    case DW_FORM_string:
      return cursor_at(value.raw).string();
    case DW_FORM_strp:
      return Cursor(sections->str, value.raw).string();
    case DW_FORM_strp_sup:
    case DW_FORM_GNU_strp_alt:
      if (sections->supplement_str.empty()) return {};
      return Cursor(sections->supplement_str, value.raw).string();
    case DW_FORM_line_strp:
      return Cursor(sections->line_str, value.raw).string();
    case DW_FORM_strx:
    case DW_FORM_strx1:
    case DW_FORM_strx2:
    case DW_FORM_strx3:
    case DW_FORM_strx4:
    case DW_FORM_GNU_str_index: {
      Cursor slot(sections->str_offsets,
                  root[Attribute::str_offsets_base].raw + value.raw * encoding.offset_size);
      return Cursor(sections->str, slot.fixed(encoding.offset_size)).string();
    }
    default:
      return {};
  }
}

Address Unit::address(Value value) const {
  if (value.form == kFormLlvmAddrxOffset)
    return indexed_address(value.raw & 0xffffffff) + (value.raw >> 32);
  return !value || value.form == DW_FORM_addr ? value.raw : indexed_address(value.raw);
}

Address Unit::indexed_address(std::uint64_t index) const {
  return Cursor(sections->addr, root[Attribute::addr_base].raw + index * encoding.address_size)
      .fixed(encoding.address_size);
}

std::optional<std::uint64_t> Unit::reference(Value value) const {
  if (value.form == DW_FORM_ref_addr) return value.raw;
  if (value.form == DW_FORM_GNU_ref_alt || value.form == DW_FORM_ref_sup4 ||
      value.form == DW_FORM_ref_sup8) {
    return file->supplement() != nullptr ? std::optional(value.raw | kInSupplement) : std::nullopt;
  }
  if (value.form < DW_FORM_ref1 || value.form > DW_FORM_ref_udata) return std::nullopt;
  return extent.begin + value.raw;
}

Units::Units(const Sections& sections, std::string& damage, const Units* supplement)
    : supplement_(supplement) {
  // Each failure costs an exception, and noise can look like millions of tiny units.
  constexpr int kMaxFailures = 100;
  Cursor rest(sections.info, 0);
  for (int failures = 0; !rest.done() && failures < kMaxFailures;) {
    Unit unit{.file = this, .sections = &sections, .extent = {.begin = rest.offset()}};
    try {
      const Cursor header = rest.take_sized(unit.encoding.offset_size);
      unit.extent.end = rest.offset();
      if (!header.done()) add(unit, header);
    } catch (const Error& error) {
      damage = error.what();
      if (unit.extent.end == 0) break;  // Without its length, the next can't be found.
      ++failures;
    }
  }
}

void Units::add(Unit unit, Cursor header) {
  Encoding& encoding = unit.encoding;
  encoding.version = static_cast<std::uint16_t>(header.fixed(2));
  if (encoding.version < 2 || encoding.version > 5) fail("DWARF version {}", encoding.version);
  std::uint64_t table = 0;
  Value dwo_id;
  if (encoding.version == 5) {
    const std::uint8_t type = header.byte();
    if (type == DW_UT_type || type == DW_UT_split_type) return;
    encoding.address_size = header.byte();
    table = header.fixed(encoding.offset_size);
    if (type == DW_UT_skeleton || type == DW_UT_split_compile) {
      dwo_id = {header.fixed(8), DW_FORM_data8};
    }
  } else {
    table = header.fixed(encoding.offset_size);
    encoding.address_size = header.byte();
  }
  if (encoding.address_size != 4 && encoding.address_size != 8) {
    fail("addresses of {} bytes", encoding.address_size);
  }
  unit.abbreviations = &table_at(table, unit);
  unit.root_offset = header.offset();
  unit.root = unit.entry_at(unit.root_offset);
  if (dwo_id) unit.root_value(Attribute::dwo_id) = dwo_id;
  if (unit.sections->is_split && encoding.version == 5) {
    // A split unit states no bases: its tables start right after their headers.
    const std::uint64_t length_size = encoding.offset_size == 8 ? 12 : 4;
    unit.root_value(Attribute::str_offsets_base).raw = length_size + 4;
    unit.root_value(Attribute::rnglists_base).raw = length_size + 8;
  }
  all_.push_back(unit);
}

const Abbreviations& Units::table_at(std::uint64_t offset, const Unit& unit) {
  // Units share a table or have their own. Tables that overlap would cost quadratic time.
  if (table_bytes_ > 8 * unit.sections->abbrev.size()) fail("abbreviation tables overlap");
  Cursor cursor(unit.sections->abbrev, offset);
  const auto table = tables_.try_emplace({offset, unit.encoding}, cursor, unit.encoding).first;
  table_bytes_ += cursor.offset() - offset;
  return table->second;
}

const Unit& Units::holding(std::uint64_t offset) const {
  if (offset >= kInSupplement && supplement_ != nullptr) {
    return supplement_->holding(offset - kInSupplement);
  }
  const auto after =
      std::ranges::upper_bound(all_, offset, {}, [](const Unit& unit) { return unit.root_offset; });
  if (after == all_.begin() || !after[-1].extent.covers(offset)) fail("a reference leads nowhere");
  return after[-1];
}

}  // namespace crashfold::dwarf
