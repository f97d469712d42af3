#include "parser/scanner.h"

#include <xxhash.h>
#ifdef CRASHFOLD_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>
#endif

#include <algorithm>

#include "parser/glance.h"
#include "parser/limits.h"
#include "parser/markers.h"

namespace crashfold {
namespace {

constexpr size_t kLinesAbove = 24;  // A trace's message stands above it.
constexpr size_t kBytesAbove = 16 << 10;
constexpr size_t kLinesBelow = limits::kLinesBelowMarker;
constexpr size_t npos = std::string_view::npos;

/// Where the lines that are wanted above `marker` begin.
size_t start_above(std::string_view text, size_t marker) {
  const size_t floor = marker - std::min(marker, kBytesAbove);
  std::string_view above = text.substr(floor, marker - floor);
  for (size_t lines = 0; lines <= kLinesAbove; ++lines) {
    const size_t newline = above.rfind('\n');
    if (newline == npos) return floor;
    above = above.substr(0, newline);
  }
  return floor + above.size() + 1;
}

}  // namespace

Scanner::Scanner(Listener listener)
    : listener_(std::move(listener)),
      hash_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }) {
  XXH3_128bits_reset(hash_.get());
}

void Scanner::feed(std::string_view bytes) {
  // Only the seam between two blocks is copied; the rest is scanned where it lies.
  constexpr size_t kSeam = 2 * kBytesAbove;
  while (!held_.empty() && !bytes.empty()) {
    const size_t taken = std::min(bytes.size(), kSeam);
    held_.append(bytes.substr(0, taken));
    const size_t left = held_.size() - scan(held_);
    if (left <= taken) {
      bytes.remove_prefix(taken - left);
      held_.clear();
    } else {
      bytes.remove_prefix(taken);
      held_.erase(0, held_.size() - left);
    }
  }
  if (!bytes.empty()) held_ = bytes.substr(scan(bytes));
}

void Scanner::catch_up() {
  may_wait_ = false;
  held_.erase(0, scan(held_));
  may_wait_ = true;
}

void Scanner::finish() {
  has_ended_ = true;
  catch_up();
  if (lines_to_give_ > 0 && !held_.empty()) give(held_);
  held_.clear();
}

size_t Scanner::scan(std::string_view text) {
  size_t done = 0;
  for (bool changed = true; changed;) {
    const bool giving = lines_to_give_ > 0;
    done += giving ? give_lines(text.substr(done)) : skip_to_marker(text.substr(done));
    changed = giving != (lines_to_give_ > 0);
  }
  return done;
}

/// Moves `searched_` past the text that has nothing to tell.
std::optional<size_t> Scanner::find_telling_marker(std::string_view text) {
  for (;;) {
    const FirstMarker found = find_first_marker(text.substr(searched_));
    if (found.position == npos) break;
    const size_t marker = searched_ + found.position;
    if (!found.is_weak) return marker;
    const Glance seen = glance(text, marker, has_ended_);
    if (seen.verdict == Glance::telling) return marker;
    if (seen.verdict == Glance::undecided) return std::nullopt;
    searched_ = seen.line_end;
  }
  searched_ = std::max(searched_, text.size() - std::min(text.size(), kLongestMarker));
  return std::nullopt;
}

size_t Scanner::skip_to_marker(std::string_view text) {
  size_t skipped = 0;
  if (const std::optional<size_t> marker = find_telling_marker(text)) {
    skipped = start_above(text, *marker);
    searched_ = 0;
    lines_to_give_ = kLinesAbove + 1;
  } else {
    skipped = searched_ - std::min(searched_, kBytesAbove);
    searched_ -= skipped;
  }
  hash(text.substr(0, skipped));
  return skipped;
}

size_t Scanner::give_lines(std::string_view text) {
  size_t done = 0;
  while (lines_to_give_ > 0) {
    const std::uint64_t start = hashed_;
    const auto [taken, wants_more] =
        searched_ > 0 ? Shortcut() : listener_.shortcut(text.substr(done));
    if (taken > 0) {
      hash(text.substr(done, taken).substr(hashed_ - start));
      done += taken;
      lines_to_give_ = kLinesBelow;
    }
    if (wants_more && may_wait_) return done;
    const std::string_view rest = text.substr(done, limits::kLineBytes);
    const size_t newline = rest.find('\n', searched_);
    if (newline == npos && rest.size() < limits::kLineBytes) {
      searched_ = rest.size();
      return done;
    }
    searched_ = 0;
    give(rest.substr(0, newline));
    if (newline == npos) {
      const bool has_markers = lines_to_give_ == kLinesBelow;
      cut_a_line_ |= has_markers;
      if (!has_markers) lines_to_give_ = 0;
      done += rest.size();
    } else {
      hash("\n");
      done += newline + 1;
    }
  }
  listener_.gap();
  return done;
}

Position Scanner::pass(std::string_view bytes) {
  hash(bytes);
  const XXH128_hash_t digest = XXH3_128bits_digest(hash_.get());
  Position position{.offset = hashed_, .line = counts_lines_ ? newlines_ + 1 : 0};
  position.hash.put(0, 8, digest.high64);
  position.hash.put(8, 8, digest.low64);
  return position;
}

void Scanner::give(std::string_view line) {
  lines_to_give_ = std::max(listener_.line(line, pass(line)), lines_to_give_ - 1);
}

/// Without carriage returns, so that a copy with other line ends holds the same events.
void Scanner::hash(std::string_view bytes) {
  hashed_ += bytes.size();
  if (counts_lines_) newlines_ += std::ranges::count(bytes, '\n');
  for (size_t end = 0; (end = bytes.find('\r')) != npos; bytes.remove_prefix(end + 1)) {
    XXH3_128bits_update(hash_.get(), bytes.data(), end);
  }
  XXH3_128bits_update(hash_.get(), bytes.data(), bytes.size());
}

}  // namespace crashfold
