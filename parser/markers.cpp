#include "parser/markers.h"

#include <algorithm>
#include <array>
#include <cstring>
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
constexpr unsigned kHashBits = 15;  // The table stays in the first-level cache.

std::uint32_t window_at(const char* text) {
  std::uint32_t window = 0;
  std::memcpy(&window, text, kWindow);
  return window;
}

std::uint32_t slot_of(std::uint32_t window) { return (window * 0x9e3779b1U) >> (32 - kHashBits); }

struct Marker {
  std::string_view text;
  std::uint32_t formats = 0;

  [[nodiscard]] bool starts(std::string_view rest) const {
    return rest.size() >= text.size() &&
           std::equal(text.begin(), text.end(), rest.begin(), [](char want, char got) {
             return want == '%' ? is_digit(got) : want == got;
           });
  }
};

/// Where a marker's windows go: on the bytes that logs are least likely to hold by chance.
size_t rarest_offset(std::string_view marker) {
  const auto commonness = [&](size_t offset) {
    int sum = 0;
    for (const char c : marker.substr(offset, kWindow + 1)) {
      sum += c == '%' ? 5 : c == ' ' ? 4 : contains("etaoinsr0", {&c, 1}) ? 3 : c >= 'a' ? 2 : 1;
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
    for (size_t i = entries_.size(); i-- > 0;) {
      occupied_[entries_[i].slot] = 1;
      first_entry_[entries_[i].slot] = static_cast<std::uint16_t>(i);
    }
  }

  /// Calls `visit(position, marker)` for each marker, until that returns false.
  template <typename Visit>
  void search(std::string_view text, Visit visit) const {
    const auto occupied = [&](size_t at) { return occupied_[slot_of(window_at(&text[at]))]; };
    size_t at = 0;
    for (; at + 8 * kStride + kWindow <= text.size(); at += 8 * kStride) {
      if ((occupied(at) | occupied(at + 2) | occupied(at + 4) | occupied(at + 6) |
           occupied(at + 8) | occupied(at + 10) | occupied(at + 12) | occupied(at + 14)) == 0) {
        continue;
      }
      for (size_t i = at; i < at + 8 * kStride; i += kStride) {
        if (occupied(i) && !verify(text, i, window_at(&text[i]), visit)) return;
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
    if (const size_t at = window.find('%'); at != std::string::npos) {
      for (window[at] = '0'; window[at] <= '9'; ++window[at]) enter(marker, offset, window);
      return;
    }
    const int endings = window.size() < kWindow ? 256 : 1;
    for (int ending = 0; ending < endings; ++ending) {
      const std::uint32_t bytes = window_at((window + static_cast<char>(ending)).data());
      entries_.push_back({slot_of(bytes), bytes, &marker, offset});
    }
  }

  template <typename Visit>
  bool verify(std::string_view text, size_t at, std::uint32_t window, Visit& visit) const {
    const std::uint32_t slot = slot_of(window);
    for (size_t i = first_entry_[slot]; i < entries_.size() && entries_[i].slot == slot; ++i) {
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
  std::array<std::uint16_t, 1 << kHashBits> first_entry_{};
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
