#include "parser/patience.h"

#include "parser/sequels.h"

namespace crashfold {
namespace {

using namespace std::chrono_literals;

// docs/inputs.md states these.
constexpr auto kForSequel = 600ms;
constexpr auto kWhenUnsure = 5s;
constexpr auto kWhenCutOff = 60s;

}  // namespace

bool ends_a_stack(const Draft& draft) {
  const auto is_entry = [](const Frame& frame) {
    return frame.symbol == "__libc_start_main" || frame.symbol == "_start" ||
           frame.symbol.ends_with("clone") || frame.symbol.ends_with("clone3");
  };
  const std::vector<Frame>& frames = draft.frames();
  return frames.size() >= 2 && (is_entry(frames[frames.size() - 2]) ||
                                (is_entry(frames.back()) && frames.back().symbol[2] != 'l'));
}

std::chrono::milliseconds patience_for(const Draft& draft, bool is_followed) {
  if (draft.is_closed) return kForSequel;
  // Some handlers call a debugger, or symbolize, between a death's words and its stack.
  if (!draft.has_frames())
    return draft.is_witnessed ? kForSequel : draft.death != nullptr ? kWhenUnsure : kWhenCutOff;
  if (draft.format->has_end_marker || draft.empty_slots > 0) return kWhenCutOff;
  if (is_followed || ends_a_stack(draft)) return kForSequel;
  if (draft.frames().empty()) return kWhenCutOff;
  // Python's exception comes last; gdb and Java stop at `main`.
  if (draft.format->name == "python" && draft.crash.signal.empty()) {
    return draft.last_kind == Piece::detail ? kForSequel : kWhenCutOff;
  }
  const std::string& name = draft.frames().back().name;
  return name == "main" || name.ends_with(".main") ? kForSequel : kWhenUnsure;
}

bool awaits_sequel(const Draft& draft) {
  const DraftPtr next = draft.sequel.lock();
  // A handler that has printed its end marker doesn't start again.
  const bool is_another =
      next && draft.has_end && next->format == draft.format && next->writer == draft.writer;
  return !is_another && has_open_sequel(draft);
}

bool looks_whole(const Draft& draft, bool is_followed) {
  return patience_for(draft, is_followed) == kForSequel;
}

}  // namespace crashfold
