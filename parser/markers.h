#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace crashfold {

struct Format;
class MarkerTable;

constexpr size_t kMostReaders = 256;
/// No marker is longer, so a search of a growing text needs to repeat only this much.
constexpr size_t kLongestMarker = 48;

/// The markers in a text.
struct MarkerHits {
  std::bitset<kMostReaders> readers;  ///< Whose they are; see `Catalog`.
  std::uint32_t count = 0;  ///< Of those that aren't weak. Markers that overlap count as one.

  explicit operator bool() const { return count > 0; }
};

MarkerHits find_markers(std::string_view text);

struct FirstMarker {
  size_t position = std::string_view::npos;
  bool is_weak = false;
};

/// A marker with none ending before it. Several gigabytes a second.
FirstMarker find_first_marker(std::string_view text);

std::shared_ptr<const MarkerTable> make_marker_table(std::span<const Format* const> readers);

bool holds_marker(std::string_view text, std::string_view marker);

/// Why this text can't be a marker, or empty.
std::string problem_of_marker(std::string_view marker);

}  // namespace crashfold
