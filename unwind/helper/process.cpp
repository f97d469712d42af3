#include "unwind/helper/process.h"

#include <fmt/format.h>

#include <algorithm>

#include "proto/error.h"
#include "proto/text.h"
#include "symbolizer/locate.h"
#include "symbolizer/unwind_tables.h"
#include "unwind/bytes.h"

namespace crashfold::unwind {
namespace {

constexpr size_t kHeadBytes = 4096;
constexpr std::array kLibraryFolders{"/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/lib64",
                                     "/usr/lib"};

/// From the start of its file, which has the notes too.
std::optional<Module> module_in(std::string_view head) {
  const auto header = value_at<Elf64_Ehdr>(head, 0);
  if (!head.starts_with(ELFMAG) || header.e_ident[EI_CLASS] != ELFCLASS64) return std::nullopt;
  Module module;
  for (size_t i = 0; i < std::min<size_t>(header.e_phnum, kHeadBytes / sizeof(Elf64_Phdr)); ++i) {
    const auto& segment = module.segments.emplace_back(
        value_at<Elf64_Phdr>(head, header.e_phoff + i * sizeof(Elf64_Phdr)));
    const std::string_view notes =
        segment.p_type == PT_NOTE ? slice(head, segment.p_offset, segment.p_filesz) : "";
    const auto padded = [&](std::uint64_t size) {
      return segment.p_align == 8 ? (size + 7) / 8 * 8 : (size + 3) / 4 * 4;
    };
    for (std::uint64_t at = 0; at < notes.size() && module.build_id.empty();) {
      const auto note = value_at<Elf64_Nhdr>(notes, at);
      const std::uint64_t contents = padded(at + sizeof note + note.n_namesz);
      if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU) {
        for (const char byte : slice(notes, contents, std::min(note.n_descsz, 64U)))
          module.build_id += fmt::format("{:02x}", byte & 0xff);
      }
      at = padded(contents + note.n_descsz);
    }
  }
  const auto first = std::ranges::find(module.segments, Elf64_Word{PT_LOAD}, &Elf64_Phdr::p_type);
  if (first == module.segments.end()) return std::nullopt;
  module.bias = first->p_offset - first->p_vaddr;
  return module;
}

}  // namespace

const Elf64_Phdr* Module::segment_at(Address address) const {
  const auto found = std::ranges::find_if(segments, [&](const Elf64_Phdr& segment) {
    return segment.p_type == PT_LOAD && address - bias - segment.p_vaddr < segment.p_memsz;
  });
  return found == segments.end() ? nullptr : &*found;
}

std::string_view Module::name() const { return file_name(path); }

Process::Process(std::vector<Region> regions, Reader memory, SymbolPaths paths, std::string root)
    : regions_(std::move(regions)),
      memory_(std::move(memory)),
      paths_(std::move(paths)),
      root_(std::move(root)) {}

size_t Process::copy_some(Address address, std::span<char> target) {
  if (const size_t size = memory_(address, target); size > 0) return size;
  const Module* module = module_at(address);
  const Elf64_Phdr* segment = module == nullptr ? nullptr : module->segment_at(address);
  // A file has only the first values of what may be written to.
  if (segment == nullptr || (segment->p_flags & PF_W) != 0) return 0;
  const std::string_view bytes =
      slice(slice(file_of(*module), segment->p_offset, segment->p_filesz),
            address - module->bias - segment->p_vaddr, target.size());
  std::ranges::copy(bytes, target.begin());
  return bytes.size();
}

std::string Process::bytes_at(Address address, size_t size) {
  std::string bytes(size, '\0');
  size_t done = 0;
  for (size_t more = 1; done < size && more > 0; done += more)
    more = copy_some(address + done, std::span(bytes).subspan(done));
  bytes.resize(done);
  return bytes;
}

bool Process::copy(Address address, void* target, size_t size) {
  for (std::span rest(static_cast<char*>(target), size); !rest.empty();) {
    const size_t more = copy_some(address + size - rest.size(), rest);
    if (more == 0) return false;
    rest = rest.subspan(more);
  }
  return true;
}

std::optional<std::string> Process::text(Address address, size_t longest) {
  const std::string bytes = bytes_at(address, longest);
  return bytes.empty() ? std::nullopt : std::optional(std::string(c_text(bytes)));
}

const Module* Process::module_at(Address address) {
  const auto after = std::ranges::upper_bound(regions_, address, {}, &Region::begin);
  if (after == regions_.begin()) return nullptr;
  const Region& region = after[-1];
  // lldb gives a module the size of its first segment.
  if (address >= region.end && region.build_id.empty()) return nullptr;
  const auto [entry, unseen] = modules_.try_emplace(region.header);
  if (unseen) entry->second = describe(region);
  const std::optional<Module>& module = entry->second;
  return module && (address < region.end || module->segment_at(address) != nullptr) ? &*module
                                                                                    : nullptr;
}

const Module* Process::module_named(std::string_view start) {
  const auto found = std::ranges::find_if(
      regions_, [&](const Region& region) { return file_name(region.path).starts_with(start); });
  return found == regions_.end() ? nullptr : module_at(found->begin);
}

std::optional<Module> Process::describe(const Region& region) {
  std::string head(kHeadBytes, '\0');
  head.resize(memory_(region.header, head));
  std::optional<Module> module = region.build_id.empty() ? module_in(head) : std::nullopt;
  std::string path = region.path;
  if (!module && (head.empty() || !region.build_id.empty())) {
    const File file = find_file(path, region.build_id);
    module = module_in(file.bytes.bytes());
    if (!module) return Module{path, region.build_id, region.header};
    module->build_id = region.build_id;
    if (!contains(path, "/") && file.path.filename() == path) path = file.path;
  }
  if (!module) return std::nullopt;
  module->path = path;
  module->bias += region.header;
  return module;
}

Process::File Process::find_file(const std::string& path, const std::string& build_id) {
  std::vector<Path> candidates =
      root_.empty() ? binary_candidates(paths_, path) : std::vector<Path>{root_ + path};
  if (!contains(path, "/")) {
    for (const char* folder : kLibraryFolders) candidates.push_back(Path(folder) / path);
  }
  if (!build_id.empty())
    std::ranges::move(stored_unwind_tables(paths_, build_id), back_inserter(candidates));
  for (const Path& candidate : candidates) {
    try {
      Mapping bytes(open_as(paths_.reader, candidate));
      const std::optional<Module> found = module_in(bytes.bytes());
      if (found && (build_id.empty() || found->build_id == build_id))
        return {candidate, std::move(bytes)};
    } catch (const Error&) {
      continue;  // The symbolizer says what is wrong with a module's file.
    }
  }
  return {};
}

Process::File& Process::open(const Module& module) {
  const auto [entry, unseen] = files_.try_emplace(&module);
  if (unseen) entry->second = find_file(module.path, module.build_id);
  return entry->second;
}

Export Process::find(const Module& module, std::string_view name) {
  File& file = open(module);
  const auto [known, unseen] = file.exports.try_emplace(std::string(name));
  const std::string_view bytes = file.bytes.bytes();
  const auto header = value_at<Elf64_Ehdr>(bytes, 0);
  const auto section = [&](size_t i) {
    return value_at<Elf64_Shdr>(bytes, header.e_shoff + i * sizeof(Elf64_Shdr));
  };
  // A static program has only its full table.
  const bool is_static =
      std::ranges::count(module.segments, Elf64_Word{PT_DYNAMIC}, &Elf64_Phdr::p_type) == 0;
  for (size_t i = 0; unseen && i < header.e_shnum; ++i) {
    const Elf64_Shdr table = section(i);
    if (table.sh_type != (is_static ? SHT_SYMTAB : SHT_DYNSYM)) continue;
    const std::string_view symbols = slice(bytes, table.sh_offset, table.sh_size);
    const std::string_view names =
        slice(bytes, section(table.sh_link).sh_offset, section(table.sh_link).sh_size);
    for (size_t at = 0; at < symbols.size(); at += sizeof(Elf64_Sym)) {
      const auto symbol = value_at<Elf64_Sym>(symbols, at);
      if (symbol.st_shndx != SHN_UNDEF &&
          c_text(slice(names, symbol.st_name, name.size() + 1)) == name) {
        return known->second = {module.bias + symbol.st_value, symbol.st_size};
      }
    }
  }
  return known->second;
}

}  // namespace crashfold::unwind
