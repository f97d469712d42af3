#include "parser/storm.h"

#include <algorithm>

#include "parser/assembler.h"
#include "parser/limits.h"
#include "parser/untangle.h"
#include "parser/unwrapper.h"
#include "proto/json.h"

namespace crashfold {
namespace {

constexpr size_t kMostStencils = 128;
constexpr size_t kSmallestWindow = 4 << 10;
/// A lesson costs about as much as reading ten reports the long way.
constexpr size_t kTracesBeforeStorm = 8;
constexpr size_t kTracesForLesson = 200;
constexpr size_t kTakenForLesson = 20;

std::vector<Draft> read_in_full(std::string_view text) {
  std::vector<Draft> drafts;
  Assembler assembler([&](Draft& draft) {
    mark_uncertain_frames(draft);
    drafts.push_back(draft);
    drafts.back().sections = {};
  });
  Unwrapper unwrapper(assembler);
  for (size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string_view::npos;
       start = end + 1) {
    unwrapper.add(text.substr(start, end - start), {.offset = end});
  }
  unwrapper.finish();
  assembler.flush(true);
  std::ranges::sort(drafts, {}, [](const Draft& draft) { return draft.top.offset; });
  return drafts;
}

size_t start_of(const Draft& draft, std::string_view text) {
  return text.substr(0, draft.top.offset).rfind('\n') + 1;
}

/// Whether it says all about itself, so that no line around it could add to it.
bool is_whole(const Draft& draft) {
  const Crash& crash = draft.crash;
  return !crash.frames.empty() && !crash.head_missing && !crash.tail_missing &&
         crash.warnings.empty() && !draft.is_witnessed && !draft.is_from_record &&
         (!crash.signal.empty() || !crash.exception.empty() || !crash.message.empty());
}

}  // namespace

size_t Storm::read(std::string_view text, std::uint64_t offset, size_t traces) {
  wants_more_ = false;
  if (traces < kTracesBeforeStorm || offset < matched_end_) return 0;
  const Stencil* stencil = match(text, current_);
  if (stencil == nullptr) {
    if (traces >= traces_at_lesson_ + kTracesForLesson)
      lessons_left_ = std::max<std::int64_t>(lessons_left_, 3);
    // The last lesson or match has said where the next report begins.
    const bool is_due =
        offset == next_lesson_ || (offset > next_lesson_ && traces > traces_at_lesson_);
    if (lessons_left_ <= 0 || !is_due) return 0;
    traces_at_lesson_ = traces;
    learn(text, offset);
    return 0;
  }
  const Format& format = stencil->format();
  size_t taken = 0;
  while (matched_end_ == offset && matched_format_ == &format) {
    const Stencil* next = match(text.substr(taken + current_.text.size()), following_);
    // It stays in step, so the same text may come again with more behind it.
    wants_more_ =
        next == nullptr && text.size() - taken < 2 * current_.text.size() + kSmallestWindow;
    if (wants_more_) {
      next_lesson_ = matched_end_ = offset + taken;
      return taken;
    }
    if (next == nullptr || &next->format() != &format || (taken == 0 && !listener_.settle(format)))
      break;
    listener_.report(*stencil, current_);
    lessons_left_ += static_cast<int>(++taken_ % kTakenForLesson == 0 &&
                                      lessons_left_ < std::ssize(stencils_) + 24);
    taken += current_.text.size();
    stencil = next;
    std::swap(current_, following_);
  }
  next_lesson_ = matched_end_ = offset + taken + current_.text.size();
  matched_format_ = &format;
  return taken;
}

const Stencil* Storm::match(std::string_view text, Stencil::Filling& filling) {
  const auto found = std::ranges::find_if(
      stencils_, [&](const auto& stencil) { return stencil->match(text, filling); });
  if (found == stencils_.end()) return nullptr;
  const Stencil* stencil = found->get();
  if (found != stencils_.begin()) std::iter_swap(found, found - 1);
  return stencil;
}

void Storm::learn(std::string_view text, std::uint64_t offset) {
  std::vector<Draft> drafts;
  size_t window = kSmallestWindow / 2;
  while (drafts.size() < 3 && window < std::min(text.size(), limits::kSampleBytes))
    drafts = read_in_full(text.substr(0, window *= 2));
  if (text.size() > kSmallestWindow) --lessons_left_;
  next_lesson_ = offset + std::min(window, text.size());
  if (drafts.size() < 3) return;
  const std::string_view report = text.substr(0, start_of(drafts[1], text));
  next_lesson_ = offset + std::max<size_t>(report.size(), 1);
  if (start_of(drafts[0], text) != 0 || !is_whole(drafts[0])) return;
  const std::vector<Draft> alone = read_in_full(report);
  if (alone.size() != 1 || to_json(alone[0].crash) != to_json(drafts[0].crash)) return;
  if (std::ranges::any_of(stencils_,
                          [&](const auto& stencil) { return stencil->widen(report, alone[0]); }))
    return;
  std::optional<Stencil> stencil = Stencil::of(report, alone[0]);
  if (!stencil) return;
  if (stencils_.size() == kMostStencils || held_bytes_ > limits::kOpenBytes / 4) {
    held_bytes_ -= stencils_.back()->held_bytes();
    stencils_.pop_back();
  }
  held_bytes_ += stencil->held_bytes();
  stencils_.push_back(std::make_unique<Stencil>(std::move(*stencil)));
}

}  // namespace crashfold
