#include "parser/interrupted.h"

#include <algorithm>
#include <array>

#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kDeepestHandler = 12;

bool is_trampoline_by_name(std::string_view symbol) {
  // The later ones are the symbols nearest to glibc's trampoline, in its various releases.
  static constexpr std::array<std::string_view, 15> kNames{"__restore_rt",
                                                           "__kernel_rt_sigreturn",
                                                           "__kernel_sigreturn",
                                                           "_sigtramp",
                                                           "<signal handler called>",
                                                           "__kernel_sigtramp_rt64",
                                                           "__default_sa_restorer",
                                                           "__default_rt_sa_restorer",
                                                           "killpg",
                                                           "__funlockfile",
                                                           "funlockfile",
                                                           "__GI___sigaction",
                                                           "__sigaction",
                                                           "__GI_killpg",
                                                           "_L_unlock_13"};
  if (symbol.ends_with("()")) symbol.remove_suffix(2);
  if (symbol.starts_with(".annobin_sigaction")) return true;  // Red Hat's mark of that file.
  return !symbol.empty() && std::ranges::find(kNames, symbol) != kNames.end();
}

bool is_in_libc(const Frame& frame) {
  const std::string_view name = file_name(frame.module);
  return name.starts_with("libc.so") || name.starts_with("libc-") || name.starts_with("libpthread");
}

}  // namespace

bool may_be_trampoline(const Frame& frame) {
  if (is_trampoline_by_name(frame.symbol)) return true;
  if (!frame.symbol.empty()) return false;
  if ((frame.module.empty() && !frame.offset) || contains(frame.module, "vdso")) return true;
  // glibc aligns it, and some printers subtract 1 from it.
  return (frame.module.empty() || is_in_libc(frame)) &&
         (frame.offset.value_or(frame.address.value_or(0)) + 1) % 16 <= 1;
}

void mark_trampoline(std::vector<Frame>& frames, size_t depth) {
  frames[depth].pc = Pc::trampoline;
  if (depth + 1 < frames.size()) frames[depth + 1].pc = Pc::interrupted;
}

void mark_interrupted(Crash& crash, bool is_from_any_handler) {
  std::vector<Frame>& frames = crash.frames;
  bool is_marked = false;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (is_trampoline_by_name(frames[i].symbol) && i < 4 * kDeepestHandler)
      mark_trampoline(frames, i);
    is_marked |= frames[i].pc == Pc::trampoline || frames[i].pc == Pc::interrupted;
  }
  if (is_marked || !is_from_any_handler) return;

  // The program's own handler can have any name, so look for the first frame of libc below it.
  for (size_t i = 0; i + 1 < std::min(frames.size(), kDeepestHandler); ++i) {
    const bool is_start_up = contains(frames[i + 1].symbol, "__libc_start_main") ||
                             frames[i + 1].symbol.starts_with("clone");
    if (may_be_trampoline(frames[i]) && !is_start_up && (i > 0 || !crash.signal.empty())) {
      mark_trampoline(frames, i);
      return;
    }
    if (is_in_libc(frames[i]) && !contains(frames[i].symbol, "backtrace")) return;
  }
}

}  // namespace crashfold
