#include "symbolizer/elf/calls.h"

#include <elf.h>

#include "symbolizer/dwarf/cursor.h"

namespace crashfold {
namespace {

/// The code before a return address.
struct Site {
  const ElfFile& file;
  Address address;
  std::string_view before;

  [[nodiscard]] std::uint8_t byte(size_t back) const {
    return static_cast<std::uint8_t>(before[before.size() - back]);
  }
  [[nodiscard]] std::uint64_t last_word() const {
    return dwarf::Cursor(before, before.size() - 4).fixed(4);
  }
  /// Whether code lies at a signed distance of `bits` bits from `from`.
  [[nodiscard]] bool reaches_code(Address from, std::uint64_t distance, int bits) const {
    const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
    return file.code_at(from + ((distance ^ sign) - sign)) != nullptr;
  }
};

/// The length of `FF /2`, given its ModRM byte and the one after.
size_t indirect_length(std::uint8_t modrm, std::uint8_t sib) {
  const int mode = modrm >> 6;
  if (mode == 3) return 2;
  const bool has_sib = (modrm & 7) == 4;
  const bool is_absolute = mode == 0 && ((has_sib ? sib : modrm) & 7) == 5;
  const size_t displacement = mode == 2 || is_absolute ? 4 : static_cast<size_t>(mode);
  return 2 + (has_sib ? 1 : 0) + displacement;
}

bool is_x86_call(const Site& site) {
  if (site.before.size() >= 5 && site.byte(5) == 0xe8 &&
      site.reaches_code(site.address, site.last_word(), 32)) {
    return true;
  }
  for (size_t length = 2; length <= 7 && length <= site.before.size(); ++length) {
    const std::uint8_t modrm = site.byte(length - 1);
    if (site.byte(length) == 0xff && (modrm >> 3 & 7) == 2 &&
        indirect_length(modrm, length > 2 ? site.byte(length - 2) : 0) == length) {
      return true;
    }
  }
  return false;
}

bool is_aarch64_call(const Site& site) {
  const std::uint64_t word = site.last_word();
  if (word >> 26 == 0x25) return site.reaches_code(site.address - 4, (word & 0x3ffffff) << 2, 28);
  return (word & 0xfefff000) == 0xd63f0000;  // blr, with or without pointer authentication.
}

bool is_power_call(const Site& site) {
  const std::uint64_t word = site.last_word();
  if ((word & 1) == 0) return false;  // The link bit.
  if (word >> 26 == 18) return site.reaches_code(site.address - 4, word & 0x3fffffc, 26);
  return word >> 26 == 16 || word >> 26 == 19;  // bcl; bctrl and blrl.
}

}  // namespace

bool ends_call(const ElfFile& file, Address address) {
  const ElfSection* code = file.code_at(address - 1);
  if (code == nullptr) return false;
  const Site site{file, address, code->bytes.substr(0, address - code->addresses.begin)};
  const bool after_word = address % 4 == 0 && site.before.size() >= 4;
  switch (file.machine()) {
    case EM_X86_64:
    case EM_386:
      return is_x86_call(site);
    case EM_AARCH64:
      return after_word && is_aarch64_call(site);
    case EM_PPC64:
      return after_word && (!file.is_little_endian() || is_power_call(site));
    default:
      return true;
  }
}

std::optional<Routine> routine_around(const ElfFile& file, Address address) {
  // Every linker writes its table in this one encoding: pairs of 32-bit offsets from its start.
  constexpr std::string_view kHeading = "\x01\x1b\x03\x3b";
  constexpr size_t kTableStart = 12;
  const ElfSection* table = file.section(".eh_frame_hdr");
  const ElfSection* code = file.code_at(address);
  if (file.machine() != EM_X86_64 || table == nullptr || code == nullptr || code->bytes.empty() ||
      code->name.starts_with(".plt") || table->bytes.size() < kTableStart ||
      !table->bytes.starts_with(kHeading)) {
    return std::nullopt;
  }
  const size_t count = (table->bytes.size() - kTableStart) / 8;
  const auto start_of = [&](size_t entry) {
    const auto offset = dwarf::Cursor(table->bytes, kTableStart + 8 * entry).fixed(4);
    return table->addresses.begin + static_cast<std::int32_t>(offset);
  };
  size_t after = 0;
  for (size_t end = count; after < end;) {
    const size_t middle = (after + end) / 2;
    start_of(middle) <= address ? after = middle + 1 : end = middle;
  }
  if (after == 0 || start_of(after - 1) < code->addresses.begin) return std::nullopt;
  const Address begin = start_of(after - 1);
  const Address end = after < count ? start_of(after) : code->addresses.end;
  if (begin - code->addresses.begin >= code->bytes.size()) return std::nullopt;
  return Routine{begin, code->bytes.substr(begin - code->addresses.begin, end - begin)};
}

int count_calls(const ElfFile& file, Address function, int most) {
  int count = 0;
  for (const ElfSection& code : file.code()) {
    for (size_t at = code.bytes.find('\xe8');
         at != std::string_view::npos && at + 5 <= code.bytes.size();
         at = code.bytes.find('\xe8', at + 1)) {
      const auto distance = static_cast<std::int32_t>(dwarf::Cursor(code.bytes, at + 1).fixed(4));
      if (code.addresses.begin + at + 5 + distance == function && ++count == most) return count;
    }
  }
  return count;
}

}  // namespace crashfold
