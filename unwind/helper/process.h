#pragma once

#include <elf.h>

#include <functional>
#include <map>

#include "os/file.h"
#include "symbolizer/elf/mapping.h"
#include "symbolizer/symbolizer.h"
#include "unwind/dump.h"

namespace crashfold::unwind {

struct Export {
  Address address = 0;
  std::uint64_t size = 0;
};

/// An ELF object as it is loaded.
struct Module {
  std::string path;
  std::string build_id;
  Address bias = 0;
  std::vector<Elf64_Phdr> segments;

  [[nodiscard]] const Elf64_Phdr* segment_at(Address address) const;
  [[nodiscard]] std::string_view name() const;
};

/// A process that stands still: its memory, and its modules' files for what a dump leaves out.
class Process {
 public:
  /// Copies as many bytes as there are from an address on, and says how many.
  using Reader = std::function<size_t(Address, std::span<char>)>;

  /// `root` stands before each module's path.
  Process(std::vector<Region> regions, Reader memory, SymbolPaths paths, std::string root = "");

  /// Fewer where the memory ends.
  std::string bytes_at(Address address, size_t size);
  bool copy(Address address, void* target, size_t size);
  template <typename Value>
  std::optional<Value> read(Address address) {
    Value value;
    return copy(address, &value, sizeof value) ? std::optional(value) : std::nullopt;
  }
  Address word(Address address) { return read<Address>(address).value_or(0); }
  /// Up to its zero byte. Nothing if its start can't be read.
  std::optional<std::string> text(Address address, size_t longest);

  /// Null where no 64-bit ELF object is mapped.
  const Module* module_at(Address address);
  /// The first whose file's name starts so.
  const Module* module_named(std::string_view start);

  /// The module's file, if this very build of it is here. It may have only its unwind tables.
  std::string_view file_of(const Module& module) { return open(module).bytes.bytes(); }
  const Path& path_of(const Module& module) { return open(module).path; }
  Export find(const Module& module, std::string_view name);

  [[nodiscard]] const SymbolPaths& paths() const { return paths_; }

 private:
  struct File {
    Path path;
    Mapping bytes;
    std::map<std::string, Export, std::less<>> exports;
  };

  size_t copy_some(Address address, std::span<char> target);
  std::optional<Module> describe(const Region& region);
  File& open(const Module& module);
  File find_file(const std::string& path, const std::string& build_id);

  std::vector<Region> regions_;
  Reader memory_;
  SymbolPaths paths_;
  std::string root_;
  std::map<Address, std::optional<Module>> modules_;  ///< By header.
  std::map<const Module*, File> files_;
};

}  // namespace crashfold::unwind
