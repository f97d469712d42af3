#include "parser/window_filter.h"

#include <bit>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace crashfold {
namespace {

using Filter = WindowFilter;

constexpr size_t kLanes = Filter::kStep / Filter::kStride;
using Lanes [[gnu::vector_size(Filter::kStep), gnu::aligned(1), gnu::may_alias]] = std::uint16_t;

/// In a slot that windows with different fingerprints share.
constexpr std::uint8_t kAnyPrint = 2;

/// Of the windows at sixteen positions. Each fingerprint is odd, so none is that of a free slot.
struct Hashes {
  Lanes slot;
  Lanes of_four;
  Lanes of_six;

  [[gnu::always_inline]] explicit Hashes(const char* text) {
    const Lanes mixed = *reinterpret_cast<const Lanes*>(text + 2) * 0x45eb;
    slot = *reinterpret_cast<const Lanes*>(text) ^ mixed;
    of_four = mixed >> 8 | 1;
    of_six = (*reinterpret_cast<const Lanes*>(text + 4) * 0x6a09) >> 8 | 1;
  }
};

/// A window's slot and its fingerprint.
std::array<std::uint16_t, 2> hashes_of(std::string_view window) {
  std::array<char, Filter::kStep + Filter::kSizes[0]> padded{};
  window.copy(padded.data(), window.size());
  const Hashes hashes(padded.data());
  return {hashes.slot[0],
          window.size() == Filter::kSizes[0] ? hashes.of_six[0] : hashes.of_four[0]};
}

/// `to_bits` sets bit 2n if lane n is set.
[[gnu::always_inline]] inline size_t find_in(const std::uint8_t* prints, const char* text,
                                             size_t size, Filter::Positions& positions,
                                             auto to_bits) {
  alignas(Filter::kStep) Filter::Positions slots;
  const size_t steps = size / Filter::kStep;
#pragma GCC unroll 4
  for (size_t step = 0; step < steps; ++step)
    *reinterpret_cast<Lanes*>(&slots[step * kLanes]) = Hashes(text + step * Filter::kStep).slot;
  for (size_t step = 0; step < steps; ++step) {
#pragma GCC unroll 16
    for (size_t lane = 0; lane < kLanes; ++lane)
      slots[step * kLanes + lane] = prints[slots[step * kLanes + lane]];
  }
  size_t count = 0;
#pragma GCC unroll 2
  for (size_t step = 0; step < steps; ++step) {
    const Hashes hashes(text + step * Filter::kStep);
    const Lanes& found = *reinterpret_cast<const Lanes*>(&slots[step * kLanes]);
    const auto fits = (found == hashes.of_four) | (found == hashes.of_six) | (found == kAnyPrint);
    for (std::uint32_t bits = to_bits(reinterpret_cast<const Lanes&>(fits)); bits != 0;
         bits &= bits - 1)
      positions[count++] =
          static_cast<std::uint16_t>(step * Filter::kStep + std::countr_zero(bits));
  }
  return count;
}

#ifdef __x86_64__
struct ByteSigns {
  [[gnu::target("avx2")]] std::uint32_t operator()(const Lanes& lanes) const {
    return _mm256_movemask_epi8(reinterpret_cast<__m256i>(lanes)) & 0x5555'5555;
  }
};

[[gnu::target("avx2"), gnu::flatten]] size_t find_with_avx2(const std::uint8_t* prints,
                                                            const char* text, size_t size,
                                                            Filter::Positions& positions) {
  return find_in(prints, text, size, positions, ByteSigns());
}
#endif

}  // namespace

void WindowFilter::add(std::string_view window) {
  const auto [slot, print] = hashes_of(window);
  prints_[slot] = prints_[slot] == 0 || prints_[slot] == print ? print : kAnyPrint;
}

bool WindowFilter::tells_apart(std::string_view window) const {
  const auto [slot, print] = hashes_of(window);
  return prints_[slot] == 0 || prints_[slot] == print;
}

size_t WindowFilter::find(const char* text, size_t size, Positions& positions) const {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return find_with_avx2(prints_.data(), text, size, positions);
#endif
  return find_in(prints_.data(), text, size, positions, [](const Lanes& lanes) {
    std::uint32_t bits = 0;
    for (size_t lane = 0; lane < kLanes; ++lane) bits |= (lanes[lane] & 1U) << 2 * lane;
    return bits;
  });
}

}  // namespace crashfold
