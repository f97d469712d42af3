#include "symbolizer/elf/elf_file.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <libdeflate.h>

#include <algorithm>

#include "proto/error.h"
#include "proto/text.h"

namespace crashfold {
namespace {

[[noreturn]] void fail_damaged() { fail("a damaged or truncated ELF file"); }

std::string build_id_of(Elf* elf) {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);
  std::string hex;
  for (ssize_t i = 0; i < size; ++i) {
    hex += fmt::format("{:02x}", static_cast<const unsigned char*>(bytes)[i]);
  }
  return hex;
}

Address base_of(Elf* elf) {
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(elf, i, &segment) != nullptr; ++i) {
    if (segment.p_type == PT_LOAD) return segment.p_vaddr - segment.p_offset;
  }
  return 0;
}

/// The defined symbols that `wanted` accepts, from the table of this type.
std::vector<Symbol> read_symbols(Elf* elf, GElf_Word type, bool (*wanted)(const GElf_Sym&)) {
  Elf_Scn* section = nullptr;
  GElf_Shdr header{};
  while ((section = elf_nextscn(elf, section)) != nullptr) {
    if (gelf_getshdr(section, &header) != nullptr && header.sh_type == type) break;
  }
  Elf_Data* data = elf_getdata(section, nullptr);
  // Local symbols come first in a table, so among aliases the public name ends up last.
  std::vector<std::tuple<Address, std::uint64_t, int, const char*>> found;
  GElf_Sym entry;
  for (int i = 0; gelf_getsym(data, i, &entry) != nullptr; ++i) {
    if (entry.st_shndx == SHN_UNDEF || entry.st_shndx == SHN_ABS || !wanted(entry)) continue;
    const char* name = elf_strptr(elf, header.sh_link, entry.st_name);
    if (name != nullptr && *name != 0) found.emplace_back(entry.st_value, entry.st_size, i, name);
  }
  std::ranges::sort(found);
  std::vector<Symbol> symbols;
  symbols.reserve(found.size());
  for (const auto& [address, size, index, name] : found) symbols.push_back({address, size, name});
  return symbols;
}

}  // namespace

void ElfFile::End::operator()(Elf* elf) const { elf_end(elf); }

ElfFile::ElfFile(Mapping memory, Kind kind) : memory_(std::move(memory)) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  if (!memory_.bytes().starts_with(ELFMAG)) fail("not an ELF file");
  elf_.reset(elf_memory(memory_.data(), memory_.bytes().size()));
  GElf_Ehdr header;
  if (!elf_ || gelf_getehdr(handle(), &header) == nullptr) fail_damaged();
  if (kind == Kind::linked && header.e_type != ET_EXEC && header.e_type != ET_DYN) {
    fail("neither an executable nor a shared library");
  }
  if (header.e_shoff == 0) fail("an ELF file without section headers");
  machine_ = header.e_machine;
  is_little_endian_ = header.e_ident[EI_DATA] == ELFDATA2LSB;
  read_sections();
  identity_ = {.build_id = build_id_of(handle()),
               .is_pie = header.e_type == ET_DYN,
               .base = base_of(handle()),
               .address_size = header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8,
               .has_instructions = !code_.empty() && !code_.front().bytes.empty()};
}

void ElfFile::read_sections() {
  const std::string_view bytes = memory_.bytes();
  size_t names = 0;
  if (elf_getshdrstrndx(handle(), &names) != 0) fail_damaged();
  for (Elf_Scn* at = nullptr; (at = elf_nextscn(handle(), at)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(at, &header) == nullptr) fail_damaged();
    const char* name = elf_strptr(handle(), names, header.sh_name);
    if (name == nullptr) fail_damaged();
    ElfSection section{.name = name,
                       .addresses = {header.sh_addr, header.sh_addr + header.sh_size}};
    if (header.sh_type != SHT_NOBITS) {
      if (header.sh_offset > bytes.size() || header.sh_size > bytes.size() - header.sh_offset) {
        fail_damaged();
      }
      section.bytes = bytes.substr(header.sh_offset, header.sh_size);
    }
    if ((header.sh_flags & SHF_COMPRESSED) != 0 && !section.bytes.empty()) {
      GElf_Chdr packing;
      if (gelf_getchdr(at, &packing) == nullptr) fail_damaged();
      section.compression = packing.ch_type;
      section.inflated_size = packing.ch_size;
      section.bytes = section.bytes.substr(gelf_fsize(handle(), ELF_T_CHDR, 1, EV_CURRENT));
    } else if (section.name.starts_with(".zdebug_") && section.bytes.size() > 12 &&
               consume(section.bytes, "ZLIB")) {
      // The older GNU layout: the size is in eight big-endian bytes.
      section.compression = ELFCOMPRESS_ZLIB;
      for (const char byte : section.bytes.substr(0, 8)) {
        section.inflated_size = section.inflated_size << 8 | static_cast<unsigned char>(byte);
      }
      section.bytes.remove_prefix(8);
    }
    sections_.push_back(section);
    if ((header.sh_flags & SHF_EXECINSTR) != 0 && header.sh_size != 0) code_.push_back(section);
  }
  if (sections_.empty()) fail_damaged();
  std::ranges::sort(code_, {}, [](const ElfSection& section) { return section.addresses.begin; });
}

const ElfSection* ElfFile::section(std::string_view name) const {
  const auto found =
      std::find_if(sections_.rbegin(), sections_.rend(), [&](const ElfSection& section) {
        const bool is_packed = section.name.starts_with(".zdebug_");
        return section.name.substr(is_packed ? 2 : 0) == name.substr(is_packed ? 1 : 0) &&
               !section.bytes.empty();
      });
  return found == sections_.rend() ? nullptr : &*found;
}

const ElfSection* ElfFile::code_at(Address address) const {
  const auto after = std::ranges::upper_bound(
      code_, address, {}, [](const ElfSection& section) { return section.addresses.begin; });
  return after != code_.begin() && after[-1].addresses.covers(address) ? &after[-1] : nullptr;
}

void ElfFile::release(const ElfSection& section) const { memory_.release(section.bytes); }

std::optional<DebugLink> ElfFile::debug_link() const {
  GElf_Word crc = 0;
  const char* name = dwelf_elf_gnu_debuglink(handle(), &crc);
  if (name == nullptr) return std::nullopt;
  return DebugLink{std::string(file_name(name)), crc};
}

std::uint32_t ElfFile::crc() const {
  return libdeflate_crc32(0, memory_.data(), memory_.bytes().size());
}

std::vector<Symbol> ElfFile::exports() const {
  return read_symbols(handle(), SHT_DYNSYM, [](const GElf_Sym& entry) {
    return GELF_ST_TYPE(entry.st_info) != STT_TLS && GELF_ST_BIND(entry.st_info) != STB_LOCAL;
  });
}

std::vector<Symbol> ElfFile::functions() const {
  const auto wanted = [](const GElf_Sym& entry) {
    const int type = GELF_ST_TYPE(entry.st_info);
    return entry.st_size != 0 && (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE);
  };
  return read_symbols(handle(), section(".symtab") != nullptr ? SHT_SYMTAB : SHT_DYNSYM, wanted);
}

}  // namespace crashfold
