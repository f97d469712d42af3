#pragma once

#include <cstdint>
#include <string_view>

namespace crashfold {

/// The markers in a text.
struct MarkerHits {
  std::uint32_t formats = 0;  ///< Bit i: a marker of `all_formats()[i]`.
  std::uint32_t count = 0;    ///< Markers that overlap count as one.

  explicit operator bool() const { return count > 0; }
};

MarkerHits find_markers(std::string_view text);

/// The position of a marker, with none ending before it; or `npos`. Several gigabytes a second.
size_t find_first_marker(std::string_view text);

/// No marker is longer, so a search of a growing text needs to repeat only this much.
constexpr size_t kLongestMarker = 48;

}  // namespace crashfold
