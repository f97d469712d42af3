#pragma once

// Debugging information entries, and the abbreviations that lay them out.

#include <array>
#include <vector>

#include "symbolizer/dwarf/forms.h"

namespace crashfold::dwarf {

/// The attributes that we use. `origin` is an abstract origin or a specification.
enum class Attribute : std::uint8_t {
  // clang-format off
  name, linkage_name, origin, external, noreturn, low_pc, high_pc, ranges, call_file, call_line,
  language, stmt_list, comp_dir, str_offsets_base, addr_base, rnglists_base,
  dwo_name, dwo_id, ranges_base, other,
  // clang-format on
};

struct Entry {
  std::uint16_t tag = 0;
  std::array<Value, static_cast<size_t>(Attribute::other) + 1> values;

  const Value& operator[](Attribute attribute) const {
    return values[static_cast<size_t>(attribute)];
  }
};

/// The layout that entries of one kind share.
struct Abbreviation {
  struct Field {
    std::uint64_t constant;  ///< The value, if it takes no bytes.
    std::uint16_t form;
    Attribute attribute;
    std::int8_t size;
  };

  std::uint64_t code = 0;
  std::uint16_t tag = 0;
  bool has_children = false;
  bool has_addresses = false;
  std::int32_t size = 0;  ///< Of all fields, or `kVariableSize`.
  std::uint32_t first_field = 0;
  std::uint32_t field_count = 0;
};

/// One table of abbreviations, prepared for units of one encoding.
class Abbreviations {
 public:
  Abbreviations(Cursor& table, Encoding encoding);

  /// Reads an entry's code. Null for the mark that ends a list of children.
  const Abbreviation* next(Cursor& cursor) const {
    const std::uint64_t code = cursor.uleb();
    if (code == 0) return nullptr;
    // Compilers number them from 1.
    return code <= all_.size() && all_[code - 1].code == code ? &all_[code - 1] : &search(code);
  }

  /// Each of these takes the fields that follow the code.
  Entry read(Cursor& cursor, const Abbreviation& layout) const;
  void skip(Cursor& cursor, const Abbreviation& layout) const {
    if (layout.size == kVariableSize) return skip_fields(cursor, layout);
    cursor.skip(static_cast<std::uint64_t>(layout.size));
  }

 private:
  [[nodiscard]] const Abbreviation& search(std::uint64_t code) const;
  void skip_fields(Cursor& cursor, const Abbreviation& layout) const;

  Encoding encoding_;
  std::vector<Abbreviation> all_;  ///< By code.
  std::vector<Abbreviation::Field> fields_;
};

}  // namespace crashfold::dwarf
