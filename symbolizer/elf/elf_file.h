#pragma once

#include <memory>
#include <optional>

#include "symbolizer/elf/mapping.h"
#include "symbolizer/image.h"

struct Elf;

namespace crashfold {

struct ElfSection {
  std::string_view name;
  std::string_view bytes;  ///< As in the file. Empty where a debug file leaves the section out.
  Range addresses;
  std::uint32_t compression = 0;  ///< An `ELFCOMPRESS_*` value; `bytes` then follows the header.
  std::uint64_t inflated_size = 0;
};

/// The name and checksum of a separate debug file.
struct DebugLink {
  std::string name;
  std::uint32_t crc = 0;
};

/// A mapped executable, shared library or separate debug file. Views live as long as it does.
class ElfFile {
 public:
  /// Split DWARF and the files that dwz makes are object files, which no module is.
  enum class Kind : std::uint8_t { linked, any };

  /// Throws `Error` with the reason, such as "not an ELF file".
  explicit ElfFile(const Descriptor& file, Kind kind = Kind::linked)
      : ElfFile(Mapping(file), kind) {}
  ElfFile(Mapping memory, Kind kind);

  [[nodiscard]] Elf* handle() const { return elf_.get(); }
  [[nodiscard]] std::string_view bytes() const { return memory_.bytes(); }
  [[nodiscard]] const Identity& identity() const { return identity_; }
  [[nodiscard]] std::uint16_t machine() const { return machine_; }
  [[nodiscard]] bool is_little_endian() const { return is_little_endian_; }

  /// Null if it is absent or empty. Of several, the last: GCC puts type units before the code's.
  [[nodiscard]] const ElfSection* section(std::string_view name) const;
  /// The sections that are executed, by address.
  [[nodiscard]] const std::vector<ElfSection>& code() const { return code_; }
  [[nodiscard]] const ElfSection* code_at(Address address) const;
  [[nodiscard]] bool has_dwarf() const { return section(".debug_info") != nullptr; }
  /// Gives back the memory that reading `section` took. It can still be read again.
  void release(const ElfSection& section) const;

  [[nodiscard]] std::optional<DebugLink> debug_link() const;
  /// As a debug link states it. Reads the whole file.
  [[nodiscard]] std::uint32_t crc() const;

  /// Both are sorted by address, with the best of several names last, and are read at each call.
  [[nodiscard]] std::vector<Symbol> exports() const;
  [[nodiscard]] std::vector<Symbol> functions() const;

 private:
  struct End {
    void operator()(Elf* elf) const;
  };

  void read_sections();

  Mapping memory_;
  std::unique_ptr<Elf, End> elf_;
  Identity identity_;
  std::uint16_t machine_ = 0;
  bool is_little_endian_ = true;
  std::vector<ElfSection> sections_;
  std::vector<ElfSection> code_;
};

}  // namespace crashfold
