#include "correlate/repeats.h"

#include <algorithm>

namespace crashfold {
namespace {

using enum Evidence::Basis;

/// A file that is written anew so soon is as likely to have been touched or fetched again.
constexpr std::int64_t kShortestRunNanoseconds = 60'000'000'000;

std::uint64_t hash_of(const std::string& label) { return label.empty() ? 0 : hash64(label); }

bool differ(std::uint64_t a, std::uint64_t b) { return a != 0 && b != 0 && a != b; }

/// It may have been renamed, or have grown.
bool is_same_file(const LogFile& a, const LogFile& b) {
  // A run that replaces the file ends a little differently, if at all.
  constexpr std::int64_t kLeastGrowth = 256;
  return a.inode != 0 && a.inode == b.inode &&
         (a.modified == b.modified || (a.path == b.path && b.size >= a.size + kLeastGrowth));
}

/// A detail's first byte stands for its printer, and printers disagree about fault addresses.
bool details_differ(std::uint32_t a, std::uint32_t b) { return differ(a, b) && a >> 24 == b >> 24; }

/// Frames that a cut may have left unfinished.
bool is_like(const Frame& cut, const Frame& whole) {
  return (!cut.address || cut.address == whole.address) && whole.symbol.starts_with(cut.symbol) &&
         (!cut.symbol.empty() || whole.name.starts_with(cut.name));
}

auto extent_of(const Crash& crash) {
  size_t frames = 0;
  size_t lines = 0;
  for_each_frame(crash, [&](const Frame& frame) {
    ++frames;
    lines += frame.line > 0 ? 1 : 0;
  });
  return std::tuple(frames, !crash.head_missing, !crash.tail_missing,
                    crash.exception.size() + crash.message.size(), lines);
}

}  // namespace

EventFacts EventFacts::of(const Event& event) {
  return {event.evidence.detail, hash_of(event.job), hash_of(event.release), event.evidence.file};
}

bool EventFacts::complete_from(const EventFacts& repeat) {
  const auto known = std::tuple(detail, job, file.path);
  if (detail == 0) detail = repeat.detail;
  if (job == 0) job = repeat.job;
  if (file.path == 0) file = repeat.file;
  return known != std::tuple(detail, job, file.path);
}

Distinction tell_apart(const Key& key, Evidence::Basis basis, const EventFacts& first,
                       const EventFacts& later) {
  if (basis == unique) return {};
  KeyBuilder difference;
  bool is_another = false;
  const auto note = [&](bool differs, std::uint64_t value) {
    difference.add(differs ? value : 0);
    is_another |= differs;
  };
  note(details_differ(first.detail, later.detail), later.detail);
  const LogFile& was = first.file;
  const LogFile& is = later.file;
  const bool same_file = is_same_file(was, is);
  Assumed assumed = Assumed::nothing;
  if (!same_file && basis != position) {
    // Text that says neither when nor who is of the job and the release that its sender names.
    const auto is_other_label = [&](std::uint64_t earlier, std::uint64_t given, bool is_named) {
      return basis == content && is_named ? given != 0 && given != earlier : differ(earlier, given);
    };
    note(is_other_label(first.job, later.job, !is.names_job), later.job);
    note(basis == content && is_other_label(first.release, later.release, true), later.release);
    const bool may_be_any_run = basis != process && (first.job == 0 || !is.names_job);
    const bool is_sibling = was.series == is.series && differ(was.path, is.path);
    const bool is_rewritten = basis == content && is.path != 0 && was.path == is.path &&
                              was.size == is.size &&
                              is.modified - was.modified > kShortestRunNanoseconds;
    if (!is_another && (basis == content || is_sibling) && may_be_any_run) {
      assumed = is_sibling || is_rewritten ? Assumed::another_run : Assumed::copy;
    }
    note(may_be_any_run && is_sibling, is.path);
    note(may_be_any_run && is_rewritten, is.modified);
  }
  if (!is_another) return {.assumed = assumed};
  // It stays beside the first in the store's index, where a part of it would look for it.
  Key other = difference.add(key).take();
  std::copy_n(key.bytes.begin(), 6, other.bytes.begin());
  return {other, assumed};
}

bool is_part_of(const Crash& part, const Crash& whole) {
  if (extent_of(part) >= extent_of(whole)) return false;
  const auto is_within = [&](const std::vector<Frame>& frames) {
    return !std::ranges::search(frames, part.frames, [](const Frame& all, const Frame& cut) {
              return is_like(cut, all);
            }).empty();
  };
  const bool cause_fits = part.signal.empty() || part.signal == whole.signal;
  return cause_fits && (part.frames.empty() || is_within(whole.frames) ||
                        std::ranges::any_of(whole.other_stacks, is_within, &Stack::frames));
}

bool EventSet::add(const Event& event) {
  const EventFacts facts = EventFacts::of(event);
  const auto [first, is_new] = events_.try_emplace(event.key, facts);
  if (is_new) return true;
  const Key other = tell_apart(event.key, event.evidence.basis, first->second, facts).key;
  if (other.empty()) first->second.complete_from(facts);
  return !other.empty() && events_.try_emplace(other, facts).second;
}

}  // namespace crashfold
