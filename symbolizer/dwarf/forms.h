#pragma once

// How attribute values are encoded, in DWARF 2 to 5 and GNU's extensions.

#include <dwarf.h>

#include <compare>

#include "symbolizer/dwarf/cursor.h"

namespace crashfold::dwarf {

/// What the sizes of forms depend on.
struct Encoding {
  std::uint16_t version = 0;
  std::uint8_t address_size = 0;
  std::uint8_t offset_size = 0;

  auto operator<=>(const Encoding&) const = default;
};

/// An attribute as stored. For a string in place, `raw` is its offset; a block is left out.
struct Value {
  std::uint64_t raw = 0;
  std::uint16_t form = 0;

  explicit operator bool() const { return form != 0; }
};

/// An index into the table of addresses, and an offset from that. `raw` has the offset on top.
constexpr std::uint16_t kFormLlvmAddrxOffset = 0x2001;

constexpr std::int8_t kVariableSize = -1;

/// In bytes, or `kVariableSize`.
std::int8_t size_of_form(std::uint64_t form, Encoding encoding);

Value read_value(Cursor& cursor, std::uint64_t form, Encoding encoding);

}  // namespace crashfold::dwarf
