#include "symbolizer/dwarf/entries.h"

#include <algorithm>
#include <span>

namespace crashfold::dwarf {
namespace {

// Fields may take no bytes, so without a limit a small file could cost any amount of time.
constexpr std::uint32_t kMaxFields = 128;

Attribute attribute_of(std::uint64_t code) {
  // clang-format off
  switch (code) {
    case DW_AT_name: return Attribute::name;
    case DW_AT_linkage_name: case DW_AT_MIPS_linkage_name: return Attribute::linkage_name;
    case DW_AT_abstract_origin: case DW_AT_specification: return Attribute::origin;
    case DW_AT_external: return Attribute::external;
    case DW_AT_noreturn: return Attribute::noreturn;
    case DW_AT_low_pc: return Attribute::low_pc;
    case DW_AT_high_pc: return Attribute::high_pc;
    case DW_AT_ranges: return Attribute::ranges;
    case DW_AT_call_file: return Attribute::call_file;
    case DW_AT_call_line: return Attribute::call_line;
    case DW_AT_language: return Attribute::language;
    case DW_AT_stmt_list: return Attribute::stmt_list;
    case DW_AT_comp_dir: return Attribute::comp_dir;
    case DW_AT_str_offsets_base: return Attribute::str_offsets_base;
    case DW_AT_addr_base: case DW_AT_GNU_addr_base: return Attribute::addr_base;
    case DW_AT_rnglists_base: return Attribute::rnglists_base;
    case DW_AT_dwo_name: case DW_AT_GNU_dwo_name: return Attribute::dwo_name;
    case DW_AT_GNU_dwo_id: return Attribute::dwo_id;
    case DW_AT_GNU_ranges_base: return Attribute::ranges_base;
    default: return Attribute::other;
  }
  // clang-format on
}

}  // namespace

Abbreviations::Abbreviations(Cursor& table, Encoding encoding) : encoding_(encoding) {
  while (const std::uint64_t code = table.done() ? 0 : table.uleb()) {
    Abbreviation layout{.code = code,
                        .tag = static_cast<std::uint16_t>(table.uleb()),
                        .has_children = table.byte() != 0,
                        .first_field = static_cast<std::uint32_t>(fields_.size())};
    for (;;) {
      const std::uint64_t name = table.uleb();
      const auto form = static_cast<std::uint16_t>(table.uleb());
      if (name == 0 && form == 0) break;
      if (++layout.field_count > kMaxFields) fail("an entry has over {} attributes", kMaxFields);
      const std::int8_t size = size_of_form(form, encoding);
      const std::uint64_t constant = form == DW_FORM_implicit_const ? table.sleb() : 1;
      fields_.push_back({constant, form, attribute_of(name), size});
      layout.has_addresses |= name == DW_AT_low_pc || name == DW_AT_ranges;
      const bool varies = size == kVariableSize || layout.size == kVariableSize;
      layout.size = varies ? kVariableSize : layout.size + size;
    }
    all_.push_back(layout);
  }
  std::ranges::sort(all_, {}, &Abbreviation::code);
  fields_.shrink_to_fit();
}

const Abbreviation& Abbreviations::search(std::uint64_t code) const {
  const auto found = std::ranges::lower_bound(all_, code, {}, &Abbreviation::code);
  if (found == all_.end() || found->code != code) fail("unknown abbreviation {}", code);
  return *found;
}

Entry Abbreviations::read(Cursor& cursor, const Abbreviation& layout) const {
  Entry entry{.tag = layout.tag};
  for (const auto& field : std::span(fields_).subspan(layout.first_field, layout.field_count)) {
    Value& value = entry.values[static_cast<size_t>(field.attribute)];
    if (field.size == kVariableSize) {
      value = read_value(cursor, field.form, encoding_);
    } else {
      const auto size = static_cast<std::uint8_t>(field.size);
      value = {size == 0 ? field.constant : cursor.fixed(size), field.form};
    }
  }
  return entry;
}

void Abbreviations::skip_fields(Cursor& cursor, const Abbreviation& layout) const {
  for (const auto& field : std::span(fields_).subspan(layout.first_field, layout.field_count)) {
    if (field.size == kVariableSize) {
      read_value(cursor, field.form, encoding_);
    } else {
      cursor.skip(static_cast<std::uint8_t>(field.size));
    }
  }
}

}  // namespace crashfold::dwarf
