#include "symbolizer/dwarf/ranges.h"

namespace crashfold::dwarf {
namespace {

bool is_constant(Value value) {
  constexpr std::array kForms{DW_FORM_data1, DW_FORM_data2, DW_FORM_data4,         DW_FORM_data8,
                              DW_FORM_udata, DW_FORM_sdata, DW_FORM_implicit_const};
  return std::ranges::find(kForms, value.form) != kForms.end();
}

}  // namespace

RangeReader::RangeReader(const Sections& sections)
    : sections_(sections),
      budget_(4096 + 4 * (sections.ranges.size() + sections.rnglists.size())) {}

std::span<const Range> RangeReader::read(const Unit& unit, const Entry& entry) {
  ranges_.clear();
  const Value list = entry[Attribute::ranges];
  const Value high = entry[Attribute::high_pc];
  if (list.form == DW_FORM_rnglistx) {
    const std::uint64_t base = unit.root[Attribute::rnglists_base].raw;
    const std::uint8_t size = unit.encoding.offset_size;
    read_list(unit, base + Cursor(sections_.rnglists, base + list.raw * size).fixed(size));
  } else if (list) {
    unit.encoding.version >= 5 ? read_list(unit, list.raw) : read_pairs(unit, list.raw);
  } else if (high) {
    const Address low = unit.address(entry[Attribute::low_pc]);
    add(low, is_constant(high) ? low + high.raw : unit.address(high));
  }
  return ranges_;
}

void RangeReader::read_pairs(const Unit& unit, std::uint64_t offset) {
  const std::uint8_t size = unit.encoding.address_size;
  const Address sets_base = ~Address{0} >> (64 - 8 * size);
  Address base = unit.address(unit.root[Attribute::low_pc]);
  for (Cursor cursor(sections_.ranges, offset);; spend()) {
    const Address begin = cursor.fixed(size);
    const Address end = cursor.fixed(size);
    if (begin == 0 && end == 0) return;
    if (begin == sets_base) {
      base = end;
    } else {
      add(base + begin, base + end);
    }
  }
}

void RangeReader::read_list(const Unit& unit, std::uint64_t offset) {
  Cursor cursor(sections_.rnglists, offset);
  const auto direct = [&] { return cursor.fixed(unit.encoding.address_size); };
  const auto indexed = [&] { return unit.indexed_address(cursor.uleb()); };
  Address base = unit.address(unit.root[Attribute::low_pc]);
  bool base_is_discarded = false;
  for (;; spend()) {
    switch (const std::uint8_t kind = cursor.byte()) {
      case DW_RLE_end_of_list:
        return;
      case DW_RLE_base_address:
      case DW_RLE_base_addressx:
        base = kind == DW_RLE_base_address ? direct() : indexed();
        base_is_discarded = !sections_.is_kept(base);
        break;
      case DW_RLE_offset_pair: {
        const Address begin = base + cursor.uleb();
        const Address end = base + cursor.uleb();
        if (!base_is_discarded) add(begin, end);
        break;
      }
      case DW_RLE_start_end:
      case DW_RLE_startx_endx: {
        const Address begin = kind == DW_RLE_start_end ? direct() : indexed();
        add(begin, kind == DW_RLE_start_end ? direct() : indexed());
        break;
      }
      case DW_RLE_start_length:
      case DW_RLE_startx_length: {
        const Address begin = kind == DW_RLE_start_length ? direct() : indexed();
        add(begin, begin + cursor.uleb());
        break;
      }
      default:
        fail("unknown kind of range {:#x}", kind);
    }
  }
}

void RangeReader::add(Address begin, Address end) {
  if (begin < end && sections_.is_kept(begin)) ranges_.push_back({begin, end});
}

void RangeReader::spend() {
  if (budget_ == 0) fail("range lists overlap");
  --budget_;
}

}  // namespace crashfold::dwarf
