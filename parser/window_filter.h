#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace crashfold {

/// The first step of the search for markers: a set of short windows into them, which is asked about
/// every second position of a text. A hash of a position's first four bytes picks a slot, which
/// holds a fingerprint of those or of six. Hashing and comparing use vector instructions. The
/// look-up between them doesn't, since a gather took three times as long as single loads.
class WindowFilter {
 public:
  static constexpr size_t kStride = 2;
  static constexpr std::array<size_t, 2> kSizes{6, 4};
  static constexpr size_t kStep = 32;
  static constexpr size_t kChunk = 32 * kStep;

  using Positions = std::array<std::uint16_t, kChunk / kStride>;

  /// Of one of `kSizes`.
  void add(std::string_view window);
  /// Whether its slot is free, or has its fingerprint.
  [[nodiscard]] bool tells_apart(std::string_view window) const;

  /// Lists the positions below `size` at which a window may start, and returns how many they are.
  /// `size` is a multiple of `kStep` up to `kChunk`, and a long window past it must be readable.
  size_t find(const char* text, size_t size, Positions& positions) const;

 private:
  std::array<std::uint8_t, 1 << 16> prints_{};
};

}  // namespace crashfold
