#include "parser/markers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "parser/catalog.h"
#include "parser/window_filter.h"
#include "proto/text.h"

namespace crashfold {
namespace {

// The search looks at a window of a few bytes at every second position. Wherever a marker starts,
// its even offsets or its odd ones are among those, so it is entered with one window of each. The
// odd one of a four-byte marker reaches a byte past its end.
constexpr int kStride = WindowFilter::kStride;
constexpr size_t kShortestMarker = 4;
constexpr unsigned kBucketBits = 13;
constexpr size_t kMostEntries =
    4096;  // Of one window, which has one for each byte that may be in it.
constexpr char kAnyByte = '\0';

/// The bytes that a marker's character stands for. Empty if it stands for itself.
std::string_view class_of(char c) {
  static constexpr auto kAll = [] {
    std::array<char, 256> all{};
    for (size_t byte = 0; byte < all.size(); ++byte) all[byte] = static_cast<char>(byte);
    return all;
  }();
  return c == '%'        ? "0123456789"
         : c == '^'      ? "0123456789abcdef"
         : c == kAnyByte ? std::string_view(kAll.data(), kAll.size())
                         : "";
}

bool fits(char want, char got) {
  return want == '%' ? is_digit(got) : want == '^' ? is_hex(got) : want == got;
}

struct Marker {
  std::string_view text;
  std::bitset<kMostReaders> readers;
  bool is_weak = true;

  [[nodiscard]] bool starts(std::string_view rest) const {
    return rest.size() >= text.size() && std::equal(text.begin(), text.end(), rest.begin(), fits);
  }
};

size_t entries_for(std::string_view window) {
  size_t entries = 1;
  for (const char c : window) entries *= std::max<size_t>(class_of(c).size(), 1);
  return entries;
}

/// How unlikely a log is to hold these bytes by chance.
int rarity_of(std::string_view window) {
  int sum = 0;
  for (char before = 0; const char c : window) {
    const bool is_rule = (std::exchange(before, c) == c && !is_letter(c)) || c == kAnyByte;
    sum += is_rule                                        ? 0
           : !class_of(c).empty() || c == ' ' || c == '0' ? 2
           : contains("etaoinsr", {&c, 1})                ? 3
           : contains("cdhlmpu.:/-_=[]", {&c, 1})         ? 4
           : c >= 'a'                                     ? 5
                                                          : 6;
  }
  return sum;
}

std::uint32_t four_bytes_at(const char* text) {
  std::uint32_t bytes = 0;
  std::memcpy(&bytes, text, sizeof bytes);
  return bytes;
}

size_t bucket_of(std::uint32_t bytes) { return (bytes * 0x85ebca77U) >> (32 - kBucketBits); }

/// The most telling window whose offset is `phase`, or more by some strides. Empty if all are too
/// vague.
std::pair<int, std::string> best_window(std::string_view marker, int phase,
                                        const WindowFilter& filter) {
  const std::string padded = std::string(marker) + kAnyByte;
  std::pair<int, std::string> best;
  int most = -100;
  for (size_t start = phase; start < padded.size(); start += kStride) {
    for (const size_t size : WindowFilter::kSizes) {
      const std::string window = padded.substr(start, size);
      if (window.size() < size || entries_for(window) > kMostEntries) continue;
      // Windows that begin alike share a slot, which then can't tell them from others.
      const bool is_told =
          filter.tells_apart(window) && entries_for(window.substr(kShortestMarker)) == 1;
      const int merit = rarity_of(is_told ? window : window.substr(0, kShortestMarker)) -
                        static_cast<int>(std::bit_width(entries_for(window)));
      if (merit > most) best = {static_cast<int>(start), window};
      most = std::max(most, merit);
    }
  }
  return best;
}

}  // namespace

class MarkerTable {
 public:
  explicit MarkerTable(std::span<const Format* const> readers) {
    for (size_t bit = 0; bit < readers.size(); ++bit) {
      for (const std::string_view text : readers[bit]->markers) {
        auto known = std::ranges::find(markers_, text, &Marker::text);
        if (known == markers_.end()) known = markers_.insert(known, {text});
        known->readers.set(bit);
        known->is_weak &= readers[bit]->has_weak_markers;
      }
    }
    for (const Marker& marker : markers_) {
      for (int phase = 0; phase < kStride; ++phase) {
        auto [offset, window] = best_window(marker.text, phase, filter_);
        enter(marker, offset, window, 0);
      }
    }
    for (const Entry& entry : entries_) ++bucket_starts_[bucket_of(entry.bytes)];
    std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
    for (const Entry& entry : std::vector(entries_))
      entries_[--bucket_starts_[bucket_of(entry.bytes)]] = entry;
  }

  /// Calls `visit(position, marker)` for each marker, until that returns false.
  template <typename Visit>
  void search(std::string_view text, Visit visit) const {
    constexpr size_t kStep = WindowFilter::kStep;
    constexpr size_t kSlack = WindowFilter::kSizes[0];
    WindowFilter::Positions positions;
    std::array<char, 2 * kStep + kSlack> tail{};
    for (size_t start = 0, size = 0; start < text.size(); start += size) {
      const size_t left = text.size() - start;
      const char* chunk = &text[start];
      size = std::min(WindowFilter::kChunk, (left - std::min(left, kSlack)) / kStep * kStep);
      if (size == 0) {
        text.copy(tail.data(), left, start);
        chunk = tail.data();
        size = left > kStep ? 2 * kStep : kStep;
      }
      for (const size_t at : std::span(positions).first(filter_.find(chunk, size, positions))) {
        if (at < left && !verify(text, start + at, four_bytes_at(chunk + at), visit)) return;
      }
    }
  }

 private:
  struct Entry {
    std::uint32_t bytes;
    std::uint16_t marker;
    std::int16_t offset;
  };

  void enter(const Marker& marker, int offset, std::string& window, size_t from) {
    while (from < window.size() && class_of(window[from]).empty()) ++from;
    if (from < window.size()) {
      const char kind = window[from];
      for (const char byte : class_of(kind)) {
        window[from] = byte;
        enter(marker, offset, window, from + 1);
      }
      window[from] = kind;
      return;
    }
    filter_.add(window);
    const Entry entry{four_bytes_at(window.data()),
                      static_cast<std::uint16_t>(&marker - markers_.data()),
                      static_cast<std::int16_t>(offset)};
    const bool is_known = !entries_.empty() && entries_.back().bytes == entry.bytes &&
                          entries_.back().marker == entry.marker &&
                          entries_.back().offset == entry.offset;
    if (!is_known) entries_.push_back(entry);
  }

  template <typename Visit>
  bool verify(std::string_view text, size_t at, std::uint32_t bytes, Visit& visit) const {
    const size_t bucket = bucket_of(bytes);
    for (size_t i = bucket_starts_[bucket]; i < bucket_starts_[bucket + 1]; ++i) {
      const Entry& entry = entries_[i];
      const size_t start = at - entry.offset;
      const Marker& marker = markers_[entry.marker];
      if (entry.bytes == bytes && start < text.size() && marker.starts(text.substr(start)) &&
          !visit(start, marker))
        return false;
    }
    return true;
  }

  std::vector<Marker> markers_;
  std::vector<Entry> entries_;
  WindowFilter filter_;
  std::array<std::uint32_t, (1 << kBucketBits) + 1> bucket_starts_{};  ///< In `entries_`.
};

std::shared_ptr<const MarkerTable> make_marker_table(std::span<const Format* const> readers) {
  return std::make_shared<const MarkerTable>(readers);
}

bool holds_marker(std::string_view text, std::string_view marker) {
  return !std::ranges::search(text, marker, [](char got, char want) {
            return fits(want, got);
          }).empty();
}

std::string problem_of_marker(std::string_view marker) {
  if (marker.size() < kShortestMarker || marker.size() > kLongestMarker)
    return fmt::format("a marker has {} to {} bytes, and \"{}\" has {}", kShortestMarker,
                       kLongestMarker, marker, marker.size());
  const auto plain = std::ranges::count_if(marker, [](char c) { return class_of(c).empty(); });
  const std::string opening = (std::string(marker) + kAnyByte).substr(0, kShortestMarker + 1);
  const bool is_vague =
      plain < 3 || contains(marker, {&kAnyByte, 1}) || entries_for(opening) > kMostEntries;
  return is_vague ? fmt::format("the marker \"{}\" needs more plain characters", marker) : "";
}

MarkerHits find_markers(std::string_view text) {
  MarkerHits hits;
  size_t covered = 0;
  catalog().markers().search(text, [&](size_t position, const Marker& marker) {
    hits.readers |= marker.readers;
    if (marker.is_weak) return true;
    if (position >= covered) ++hits.count;
    covered = std::max(covered, position + marker.text.size());
    return true;
  });
  return hits;
}

FirstMarker find_first_marker(std::string_view text) {
  FirstMarker first;
  catalog().markers().search(text, [&](size_t position, const Marker& marker) {
    first = {position, marker.is_weak};
    return false;
  });
  return first;
}

}  // namespace crashfold
