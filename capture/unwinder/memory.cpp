#include "capture/unwinder/memory.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "capture/process.h"
#include "proto/error.h"
#include "proto/text.h"

namespace crashfold::capture {

Memory::Memory(pid_t thread)
    : file_(open(fmt::format("/proc/{}/mem", thread).c_str(), O_RDONLY | O_CLOEXEC)) {
  if (!file_) fail_errno("its memory can't be read");
  constexpr std::string_view kDeleted = " (deleted)";
  std::map<std::string_view, Address> headers;
  const std::string maps = proc_file(thread, "maps");
  for (const std::string_view line : split(maps, '\n')) {
    // start-end permissions offset device inode path
    const size_t path_at = line.find_first_of("/[");
    if (path_at == std::string_view::npos) continue;
    const std::vector<std::string_view> words = split(line, ' ');
    const std::vector<std::string_view> bounds = split(words.at(0), '-');
    const Address start = parse_hex(bounds.at(0)).value_or(0);
    std::string_view path = line.substr(path_at);
    if (path.ends_with(kDeleted)) path.remove_suffix(kDeleted.size());
    // lld and gold map a small file's first page once for each segment; the first is the header.
    const bool continues = !regions_.empty() && regions_.back().second.path == path &&
                           regions_.back().second.end == start;
    if (parse_hex(words.at(2)) == 0 && !continues) headers[path] = start;
    regions_.push_back(
        {start, {parse_hex(bounds.at(1)).value_or(0), headers[path], std::string(path)}});
  }
}

bool Memory::copy(Address address, void* target, size_t size) const {
  return pread(file_.get(), target, size, static_cast<off_t>(address)) ==
         static_cast<ssize_t>(size);
}

const LoadedModule* Memory::module_at(Address address) {
  const auto after =
      std::ranges::upper_bound(regions_, address, {}, &std::pair<Address, Region>::first);
  if (after == regions_.begin() || address >= after[-1].second.end) return nullptr;
  const Region& region = after[-1].second;
  const auto [entry, unseen] = modules_.try_emplace(region.header);
  if (unseen) entry->second = read_module(region);
  return entry->second ? &*entry->second : nullptr;
}

std::optional<LoadedModule> Memory::read_module(const Region& region) const {
  const auto header = read<Elf64_Ehdr>(region.header);
  if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
      header->e_ident[EI_CLASS] != ELFCLASS64) {
    return {};
  }
  std::vector<Elf64_Phdr> segments(header->e_phnum);
  if (!copy(region.header + header->e_phoff, segments.data(),
            segments.size() * sizeof(Elf64_Phdr))) {
    return {};
  }
  const auto first = std::ranges::find(segments, Elf64_Word{PT_LOAD}, &Elf64_Phdr::p_type);
  if (first == segments.end()) return {};

  LoadedModule module{.path = region.path,
                      .bias = region.header - (first->p_vaddr - first->p_offset)};
  for (const Elf64_Phdr& segment : segments) {
    const Address start = module.bias + segment.p_vaddr;
    if (segment.p_type == PT_GNU_EH_FRAME) module.unwind_index = start;
    if (segment.p_type == PT_NOTE && module.build_id.empty()) {
      module.build_id = read_build_id(start, start + segment.p_memsz, segment.p_align == 8 ? 8 : 4);
    }
  }
  return module;
}

std::string Memory::read_build_id(Address notes, Address end, Address alignment) const {
  constexpr size_t kLongestId = 64;
  const auto aligned = [&](Address at) { return (at + alignment - 1) / alignment * alignment; };
  for (std::optional<Elf64_Nhdr> note; notes < end && (note = read<Elf64_Nhdr>(notes));) {
    const Address contents = aligned(notes + sizeof *note + note->n_namesz);
    if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
        note->n_descsz <= kLongestId) {
      std::vector<std::uint8_t> id(note->n_descsz);
      if (copy(contents, id.data(), id.size())) return fmt::format("{:02x}", fmt::join(id, ""));
    }
    notes = aligned(contents + note->n_descsz);
  }
  return {};
}

}  // namespace crashfold::capture
