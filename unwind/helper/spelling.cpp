#include "unwind/helper/spelling.h"

#include <dwarf.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "proto/text.h"
#include "unwind/bytes.h"

namespace crashfold::unwind {
namespace {

constexpr size_t kLongestText = 200;
constexpr size_t kLargestStruct = 256;
constexpr size_t kMostElements = 16;
constexpr int kDeepest = 4;

using Spelt = std::optional<std::string>;

std::optional<Dwarf_Word> number_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  return dwarf_formudata(dwarf_attr_integrate(&entry, name, &attribute), &value) == 0
             ? std::optional(value)
             : std::nullopt;
}

Dwarf_Die peeled(Dwarf_Die type) {
  Dwarf_Die inner;
  return dwarf_peel_type(&type, &inner) == 0 ? inner : type;
}

std::optional<size_t> size_of(Dwarf_Die type) {
  Dwarf_Word size = 0;
  return dwarf_aggregate_size(&type, &size) == 0 ? std::optional(size) : std::nullopt;
}

bool is_character(std::optional<Dwarf_Die> type) {
  if (!type) return false;
  Dwarf_Die plain = peeled(*type);
  const auto encoding = number_of(plain, DW_AT_encoding);
  return encoding == DW_ATE_signed_char || encoding == DW_ATE_unsigned_char;
}

std::string in_quotes(std::string_view text, char quote) {
  constexpr std::string_view kSpecial = "\a\b\t\n\v\f\r\\";
  constexpr std::string_view kLetters = "abtnvfr\\";
  std::string result(1, quote);
  for (const char c : text.substr(0, kLongestText)) {
    if (const size_t special = kSpecial.find(c); special != std::string_view::npos || c == quote) {
      result += {'\\', c == quote ? c : kLetters[special]};
    } else {
      result += c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("\\{:03o}", c & 0xff);
    }
  }
  return result + quote + (text.size() > kLongestText ? "..." : "");
}

class Speller {
 public:
  Speller(Process& process, bool is_fortran) : process_(process), is_fortran_(is_fortran) {}

  [[nodiscard]] std::string_view reason() const { return reason_; }

  Spelt spell(Dwarf_Die declared, const Whereabouts& where, size_t offset, int depth) {
    Dwarf_Die type = peeled(declared);
    switch (dwarf_tag(&type)) {
      case DW_TAG_base_type:
      case DW_TAG_enumeration_type: {
        const Spelt bytes = load(where, offset, size_of(type).value_or(0));
        return bytes ? scalar(type, *bytes) : bytes;
      }
      case DW_TAG_pointer_type:
      case DW_TAG_reference_type:
      case DW_TAG_rvalue_reference_type: {
        const Spelt bytes = load(where, offset, sizeof(Address));
        return bytes ? pointer(type, value_at<Address>(*bytes, 0), depth) : bytes;
      }
      case DW_TAG_structure_type:
      case DW_TAG_class_type:
        return structure(type, where, offset, depth);
      case DW_TAG_array_type:
        return array(type, where, offset, depth);
      case DW_TAG_string_type: {
        const auto size = number_of(type, DW_AT_byte_size);
        const Spelt bytes = size ? load(where, offset, std::min<size_t>(*size, kLongestText + 1))
                                 : none("its length isn't fixed");
        return bytes ? in_quotes(*bytes, '\'') : bytes;
      }
      default:
        return none("its type isn't shown");
    }
  }

 private:
  Spelt none(std::string_view reason) {
    reason_ = reason;
    return std::nullopt;
  }

  Spelt load(const Whereabouts& where, size_t offset, size_t size) {
    if (where.address) {
      std::string bytes =
          process_.bytes_at(*where.address + offset, std::min(size, kLargestStruct));
      return bytes.size() == size ? Spelt(bytes) : none("its memory can't be read");
    }
    const bool is_known =
        offset <= where.is_known.size() && size <= where.is_known.size() - offset &&
        std::all_of(where.is_known.begin() + static_cast<std::ptrdiff_t>(offset),
                    where.is_known.begin() + static_cast<std::ptrdiff_t>(offset + size),
                    std::identity());
    return is_known ? Spelt(where.bytes.substr(offset, size)) : none("optimized out");
  }

  Spelt scalar(Dwarf_Die& type, std::string_view bytes) {
    const size_t size = bytes.size();
    const Dwarf_Word encoding = number_of(type, DW_AT_encoding).value_or(DW_ATE_signed);
    if (encoding == DW_ATE_float && size == sizeof(float))
      return fmt::format("{:.9g}", value_at<float>(bytes, 0));
    if (encoding == DW_ATE_float && size == sizeof(double))
      return fmt::format("{:.17g}", value_at<double>(bytes, 0));
    if (size == 0 || size > sizeof(Address) || encoding == DW_ATE_float ||
        encoding == DW_ATE_complex_float)
      return none("its type isn't shown");
    const auto bits = value_at<std::uint64_t>(bytes, 0);
    const size_t spare = 64 - 8 * size;
    const std::int64_t number = static_cast<std::int64_t>(bits << spare) >> spare;
    for (Dwarf_Die& choice : children_of(type)) {
      if (const auto value = number_of(choice, DW_AT_const_value);
          value && *value << spare == bits << spare)
        return std::string(name_of_entry(choice));
    }
    if (encoding == DW_ATE_boolean && bits <= 1)
      return std::array{"false", "true", ".FALSE.", ".TRUE."}[bits + (is_fortran_ ? 2 : 0)];
    const std::string digits = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char
                                   ? std::to_string(number)
                                   : std::to_string(bits);
    return is_character(type) ? digits + ' ' + in_quotes(bytes, '\'') : digits;
  }

  Spelt pointer(Dwarf_Die& type, Address address, int depth) {
    const std::optional<Dwarf_Die> target = type_of(type);
    if (dwarf_tag(&type) != DW_TAG_pointer_type) {
      Spelt value =
          target && depth < kDeepest ? spell(*target, {address}, 0, depth + 1) : std::nullopt;
      // A Fortran argument is a reference only to its compiler.
      if (is_fortran_) return value;
      return fmt::format("@{:#x}{}{}", address, value ? ": " : "", value.value_or(""));
    }
    const Spelt text = is_character(target) && address != 0
                           ? process_.text(address, kLongestText + 1)
                           : std::nullopt;
    return fmt::format("{:#x}{}", address, text ? ' ' + in_quotes(*text, '"') : "");
  }

  /// clang leaves the type incomplete, so libstdc++'s layout is known by its name.
  Spelt standard_string(const Whereabouts& where, size_t offset) {
    Spelt bytes = load(where, offset, 2 * sizeof(Address));
    if (!bytes) return bytes;
    const size_t size = std::min<size_t>(value_at<Address>(*bytes, 8), kLongestText + 1);
    const std::string text = process_.bytes_at(value_at<Address>(*bytes, 0), size);
    return text.size() == size ? Spelt(in_quotes(text, '"')) : none("its memory can't be read");
  }

  Spelt structure(Dwarf_Die& type, const Whereabouts& where, size_t offset, int depth) {
    const std::optional<size_t> size = size_of(type);
    if (name_of_entry(type).starts_with("basic_string<char,") && size.value_or(32) == 32)
      return standard_string(where, offset);
    if (!size || *size > kLargestStruct || depth == kDeepest)
      return none(size ? "too large to show" : "its type is incomplete");
    std::vector<std::string> members;
    bool has_value = false;
    for (Dwarf_Die& member : children_of(type)) {
      const int tag = dwarf_tag(&member);
      std::optional<Dwarf_Die> own = type_of(member);
      if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || !own ||
          dwarf_hasattr(&member, DW_AT_declaration) != 0)
        continue;
      const auto place = number_of(member, DW_AT_data_member_location);
      const Spelt value = place && dwarf_hasattr(&member, DW_AT_bit_size) == 0
                              ? spell(*own, where, offset + *place, depth + 1)
                              : none("not shown");
      has_value |= value.has_value();
      const std::string name = tag == DW_TAG_member ? std::string(name_of_entry(member))
                                                    : fmt::format("<{}>", name_of_entry(*own));
      members.push_back(fmt::format("{}{}{}", name, name.empty() ? "" : " = ",
                                    value.value_or(fmt::format("<{}>", reason_))));
    }
    if (members.empty()) return "{<No data fields>}";
    return has_value ? Spelt(fmt::format("{{{}}}", fmt::join(members, ", "))) : std::nullopt;
  }

  Spelt array(Dwarf_Die& type, const Whereabouts& where, size_t offset, int depth) {
    const std::optional<Dwarf_Die> element = type_of(type);
    const size_t step = element ? size_of(*element).value_or(0) : 0;
    const size_t count = step == 0 ? 0 : size_of(type).value_or(0) / step;
    if (count > 0 && is_character(element)) {
      const Spelt bytes = load(where, offset, std::min(count, kLongestText + 1));
      return bytes ? in_quotes(c_text(*bytes), '"') : bytes;
    }
    if (count == 0 || count > kMostElements || depth == kDeepest || children_of(type).size() != 1)
      return none("too large to show");
    std::vector<std::string> elements;
    for (size_t i = 0; i < count; ++i) {
      const Spelt value = spell(*element, where, offset + i * step, depth + 1);
      if (!value) return value;
      elements.push_back(*value);
    }
    return fmt::format("{}{}{}", is_fortran_ ? '(' : '{', fmt::join(elements, ", "),
                       is_fortran_ ? ')' : '}');
  }

  Process& process_;
  bool is_fortran_;
  std::string_view reason_;
};

}  // namespace

Variable spell(Process& process, Dwarf_Die type, const Whereabouts& where, bool is_fortran) {
  Speller speller(process, is_fortran);
  const Spelt value = speller.spell(type, where, 0, 0);
  return value ? Variable{.value = *value} : Variable{.reason = std::string(speller.reason())};
}

std::optional<Dwarf_Die> type_of(Dwarf_Die& entry) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  return dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &type) == nullptr
             ? std::nullopt
             : std::optional(type);
}

std::string_view name_of_entry(Dwarf_Die& entry) {
  const char* name = dwarf_diename(&entry);
  return name == nullptr ? "" : name;
}

std::vector<Dwarf_Die> children_of(Dwarf_Die& entry) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int end = dwarf_child(&entry, &child); end == 0; end = dwarf_siblingof(&child, &child))
    children.push_back(child);
  return children;
}

}  // namespace crashfold::unwind
