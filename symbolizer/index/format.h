#pragma once

// The layout of an index: a header, its parts, and then a checksum for each chunk of those two.
// Numbers are in the writer's byte order, which the magic number shows.

#include <xxhash.h>

#include <array>

#include "symbolizer/image.h"

namespace crashfold::index {

constexpr std::uint64_t kMagic = 0x7865646e69666389;  // "\x89cfindex"
/// Goes up when the layout changes, or what look-ups answer.
constexpr std::uint32_t kVersion = 1;

constexpr size_t kChunkSize = 4096;
constexpr size_t kRowsPerBlock = 16;
constexpr size_t kNamesPerBlock = 16;
constexpr size_t kMaxNameSize = 128 << 10;
constexpr size_t kMaxChain = 4096;

/// The checks and the lines don't refer to each other, so each can come from another file.
enum Part : std::uint8_t {
  kBuildId,
  kCode,  ///< `Code`, by address.
  // What checks a trace against the build. Empty for a debug file alone.
  kCallEnds,     ///< A bit for each byte of code: can it be a call's last?
  kRuleStarts,   ///< A bit for each byte of code: does an unwind rule start here?
  kTrampolines,  ///< `Range`, by address.
  kExports,      ///< `Export`, by address.
  kExportNames,
  // What names an address.
  kDamage,     ///< What was wrong with the debug info.
  kRowBlocks,  ///< `RowBlock`, by address, and one more that ends the last.
  kRows,       ///< Each `Row` as signed LEB128 differences from the one before it in its block.
  kScopes,     ///< `Scope`. Number 0 stands for none.
  kFiles,      ///< `Extent` in `kFileNames`. Number 0 is empty.
  kFileNames,
  kNameBlocks,  ///< `Extent` in `kNames`.
  kNames,       ///< zstd frames of names: each as recorded, then demangled, after LEB128 sizes.
  kPartCount,
};
constexpr Part kFirstCheck = kCallEnds;
constexpr Part kFirstLine = kDamage;

struct Extent {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct Header {
  std::uint64_t magic = kMagic;
  std::uint32_t version = kVersion;
  std::uint8_t is_pie = 0;
  std::uint8_t address_size = 0;
  std::uint8_t has_instructions = 0;
  Detail detail = Detail::exports;
  Address base = 0;
  std::uint64_t size = 0;  ///< Up to the checksums.
  std::array<Extent, kPartCount> parts;
};

struct Code {
  Range range;
  std::uint64_t first_bit = 0;
};

struct Export {
  Address address = 0;
  std::uint64_t size = 0;
  Extent name;
};

struct RowBlock {
  Address address = 0;
  std::uint64_t offset = 0;
};

/// Holds up to the next row's address.
struct Row {
  Address address = 0;
  std::uint32_t scope = 0;
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

/// A function, and where `parent`, which has a lower number, calls it.
struct Scope {
  std::uint32_t function = 0;  ///< Twice its name's number, plus 1 if it doesn't return.
  std::uint32_t parent = 0;
  std::uint32_t call_file = 0;
  std::uint32_t call_line = 0;

  bool operator==(const Scope&) const = default;
};

/// An index while it is put together.
struct Draft {
  Header header;
  std::array<std::string, kPartCount> parts;
};

inline std::uint64_t checksum(std::string_view body, size_t chunk) {
  const std::string_view bytes = body.substr(chunk * kChunkSize, kChunkSize);
  return XXH3_64bits(bytes.data(), bytes.size()) + chunk;
}

constexpr size_t chunks_in(size_t size) { return (size + kChunkSize - 1) / kChunkSize; }

}  // namespace crashfold::index
