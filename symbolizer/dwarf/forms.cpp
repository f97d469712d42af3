#include "symbolizer/dwarf/forms.h"

namespace crashfold::dwarf {

std::int8_t size_of_form(std::uint64_t form, Encoding encoding) {
  const auto address_size = static_cast<std::int8_t>(encoding.address_size);
  const auto offset_size = static_cast<std::int8_t>(encoding.offset_size);
  // clang-format off
  switch (form) {
    case DW_FORM_flag_present: case DW_FORM_implicit_const:
      return 0;
    case DW_FORM_data1: case DW_FORM_ref1: case DW_FORM_strx1: case DW_FORM_addrx1:
    case DW_FORM_flag:
      return 1;
    case DW_FORM_data2: case DW_FORM_ref2: case DW_FORM_strx2: case DW_FORM_addrx2:
      return 2;
    case DW_FORM_strx3: case DW_FORM_addrx3:
      return 3;
    case DW_FORM_data4: case DW_FORM_ref4: case DW_FORM_strx4: case DW_FORM_addrx4:
    case DW_FORM_ref_sup4:
      return 4;
    case DW_FORM_data8: case DW_FORM_ref8: case DW_FORM_ref_sig8: case DW_FORM_ref_sup8:
      return 8;
    case DW_FORM_data16:
      return 16;
    case DW_FORM_addr:
      return address_size;
    case DW_FORM_ref_addr:
      return encoding.version == 2 ? address_size : offset_size;
    case DW_FORM_strp: case DW_FORM_line_strp: case DW_FORM_sec_offset: case DW_FORM_strp_sup:
    case DW_FORM_GNU_ref_alt: case DW_FORM_GNU_strp_alt:
      return offset_size;
    default:
      return kVariableSize;
  }
  // clang-format on
}

Value read_value(Cursor& cursor, std::uint64_t form, Encoding encoding) {
  while (form == DW_FORM_indirect) form = cursor.uleb();
  Value value{.form = static_cast<std::uint16_t>(form)};
  // clang-format off
  switch (form) {
    case DW_FORM_udata: case DW_FORM_ref_udata: case DW_FORM_strx: case DW_FORM_addrx:
    case DW_FORM_loclistx: case DW_FORM_rnglistx: case DW_FORM_GNU_addr_index:
    case DW_FORM_GNU_str_index:
      value.raw = cursor.uleb();
      break;
    case kFormLlvmAddrxOffset:
      value.raw = cursor.uleb() & 0xffffffff;
      value.raw |= cursor.fixed(4) << 32;
      break;
    case DW_FORM_sdata: value.raw = cursor.sleb(); break;
    case DW_FORM_string: value.raw = cursor.offset(); cursor.string(); break;
    case DW_FORM_block: case DW_FORM_exprloc: cursor.skip(cursor.uleb()); break;
    case DW_FORM_block1: cursor.skip(cursor.byte()); break;
    case DW_FORM_block2: cursor.skip(cursor.fixed(2)); break;
    case DW_FORM_block4: cursor.skip(cursor.fixed(4)); break;
    default:
      const std::int8_t size = size_of_form(form, encoding);
      if (size == kVariableSize) fail("unknown attribute form {:#x}", form);
      value.raw = cursor.fixed(static_cast<std::uint8_t>(size));
  }
  // clang-format on
  return value;
}

}  // namespace crashfold::dwarf
