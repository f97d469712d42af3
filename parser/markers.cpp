#include "parser/markers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

#include "parser/format.h"
#include "proto/text.h"

namespace crashfold {
namespace {

// The search looks at four bytes at every second position. Wherever a marker starts, one of two
// neighbouring windows into it is among those, so each marker is entered with two windows. A table
// of their hashes rejects nearly every position in one look-up.
constexpr size_t kWindow = 4;
constexpr size_t kStride = 2;
constexpr unsigned kHashBits = 18;  // A false hit costs as much as thirty look-ups.

constexpr unsigned kSlotsInBucket = 16;

/// The bytes that a marker's character stands for. Empty if it stands for itself.
std::string_view class_of(char c) {
  return c == '%' ? "0123456789" : c == '^' ? "0123456789abcdef" : "";
}

std::uint32_t window_at(const char* text) {
  std::uint32_t window = 0;
  std::memcpy(&window, text, kWindow);
  return window;
}

std::uint32_t slot_of(std::uint32_t window) { return (window * 0x85ebca77U) >> (32 - kHashBits); }

struct Marker {
  std::string_view text;
  std::uint32_t formats = 0;

  [[nodiscard]] bool starts(std::string_view rest) const {
    return rest.size() >= text.size() &&
           std::equal(text.begin(), text.end(), rest.begin(), [](char want, char got) {
             return want == '%' ? is_digit(got) : want == '^' ? is_hex(got) : want == got;
           });
  }
};

/// Where a marker's windows go: on the bytes that logs are least likely to hold by chance.
size_t rarest_offset(std::string_view marker) {
  const auto commonness = [&](size_t offset) {
    int sum = 0;
    for (const char c : marker.substr(offset, kWindow + 1)) {
      sum += !class_of(c).empty()            ? 8
             : c == ' ' || c == '0'          ? 4
             : contains("etaoinsr", {&c, 1}) ? 3
             : c >= 'a'                      ? 2
                                             : 1;
    }
    return sum;
  };
  size_t best = 0;
  for (size_t offset = 1; offset + kWindow < marker.size(); ++offset) {
    if (commonness(offset) < commonness(best)) best = offset;
  }
  return best;
}

class MarkerTable {
 public:
  MarkerTable() {
    std::uint32_t bit = 1;
    for (const Format* format : all_formats()) {
      for (const std::string_view text : format->markers) {
        auto known = std::ranges::find(markers_, text, &Marker::text);
        if (known == markers_.end()) known = markers_.insert(known, {text});
        known->formats |= bit;
      }
      bit <<= 1;
    }
    for (const Marker& marker : markers_) {
      const size_t offset = rarest_offset(marker.text);
      for (const size_t at : {offset, offset + 1}) {
        enter(marker, at, std::string(marker.text.substr(at, kWindow)));
      }
    }
    std::ranges::sort(entries_, {}, &Entry::slot);
    for (const Entry& entry : entries_) {
      occupied_[entry.slot] = 1;
      ++bucket_starts_[entry.slot / kSlotsInBucket + 1];
    }
    std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  }

  /// Calls `visit(position, marker)` for each marker, until that returns false.
  template <typename Visit>
  void search(std::string_view text, Visit visit) const {
    size_t at = 0;
    const auto occupied = [&](size_t i) {
      return occupied_[slot_of(window_at(&text[at + i * kStride]))];
    };
    for (; at + 8 * kStride + kWindow <= text.size(); at += 8 * kStride) {
      const std::array hit{occupied(0), occupied(1), occupied(2), occupied(3),
                           occupied(4), occupied(5), occupied(6), occupied(7)};
      if ((hit[0] | hit[1] | hit[2] | hit[3] | hit[4] | hit[5] | hit[6] | hit[7]) == 0) [[likely]]
        continue;
      unsigned hits = hit[0] | hit[1] << 1 | hit[2] << 2 | hit[3] << 3 | hit[4] << 4 | hit[5] << 5 |
                      hit[6] << 6 | hit[7] << 7;
      for (; hits != 0; hits &= hits - 1) {
        const size_t sample = at + kStride * std::countr_zero(hits);
        if (!verify(text, sample, window_at(&text[sample]), visit)) return;
      }
    }
    // The second window of a four-byte marker reaches one byte past it.
    for (; at + kWindow - 1 <= text.size(); at += kStride) {
      std::array<char, kWindow> padded{};
      text.copy(padded.data(), kWindow, at);
      const std::uint32_t window = window_at(padded.data());
      if (occupied_[slot_of(window)] && !verify(text, at, window, visit)) return;
    }
  }

 private:
  struct Entry {
    std::uint32_t slot;
    std::uint32_t window;
    const Marker* marker;
    size_t offset;
  };

  void enter(const Marker& marker, size_t offset, std::string window) {
    if (const size_t at = window.find_first_of("%^"); at != std::string::npos) {
      for (const char digit : class_of(window[at]))
        enter(marker, offset, window.replace(at, 1, 1, digit));
      return;
    }
    const int endings = window.size() < kWindow ? 128 : 1;
    for (int ending = 0; ending < endings; ++ending) {
      const std::uint32_t bytes = window_at((window + static_cast<char>(ending)).data());
      entries_.push_back({slot_of(bytes), bytes, &marker, offset});
    }
  }

  template <typename Visit>
  [[gnu::noinline]] bool verify(std::string_view text, size_t at, std::uint32_t window,
                                Visit& visit) const {
    const std::uint32_t bucket = slot_of(window) / kSlotsInBucket;
    for (size_t i = bucket_starts_[bucket]; i < bucket_starts_[bucket + 1]; ++i) {
      const Entry& entry = entries_[i];
      if (entry.window == window && at >= entry.offset &&
          entry.marker->starts(text.substr(at - entry.offset)) &&
          !visit(at - entry.offset, *entry.marker)) {
        return false;
      }
    }
    return true;
  }

  std::vector<Marker> markers_;
  std::vector<Entry> entries_;
  std::array<std::uint8_t, 1 << kHashBits> occupied_{};
  std::array<std::uint16_t, (1 << kHashBits) / kSlotsInBucket + 1>
      bucket_starts_{};  ///< In `entries_`.
};

const MarkerTable& table() {
  static const MarkerTable instance;
  return instance;
}

}  // namespace

MarkerHits find_markers(std::string_view text) {
  MarkerHits hits;
  size_t covered = 0;
  table().search(text, [&](size_t position, const Marker& marker) {
    hits.formats |= marker.formats;
    if (position >= covered) ++hits.count;
    covered = std::max(covered, position + marker.text.size());
    return true;
  });
  return hits;
}

size_t find_first_marker(std::string_view text) {
  size_t first = std::string_view::npos;
  table().search(text, [&](size_t position, const Marker&) {
    first = position;
    return false;
  });
  return first;
}

}  // namespace crashfold
