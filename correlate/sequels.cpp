#include "correlate/sequels.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "correlate/addresses.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr int kAdjacent = 3;

bool is_exception_text(const Crash& crash) { return !crash.thrown.empty(); }

bool is_compiled(const Crash& crash) {
  return crash.language() == Language::native || crash.language() == Language::rust;
}

bool same_stack(const Crash& a, const Crash& b) {
  return std::ranges::equal(a.frames, b.frames, [](const Frame& x, const Frame& y) {
    return x.address == y.address && x.symbol == y.symbol && x.name == y.name && x.line == y.line;
  });
}

bool share_a_message(const Crash& a, const Crash& b) {
  const auto opening = [](std::string_view text) { return text.substr(0, text.find('\n')); };
  return contains(a.message, opening(b.message)) || contains(b.message, opening(a.message));
}

/// Whether the later stack shows nothing but frames of the earlier one.
bool is_excerpt(const Crash& whole, const Crash& part) {
  return std::ranges::all_of(part.frames,
                             [&](const Frame& frame) {
                               return !frame.address || holds(whole.frames, frame.address);
                             }) &&
         std::ranges::any_of(part.frames,
                             [](const Frame& frame) { return frame.address.has_value(); });
}

/// A handler logged the exception and raised it again, so the later traceback goes further out.
bool is_raised_on(const Crash& a, const Crash& b) {
  const auto same = [](const Frame& x, const Frame& y) {
    return x.name == y.name && x.file == y.file;
  };
  return a.language() == Language::python && a.exception == b.exception && a.message == b.message &&
         a.signal.empty() && a.frames.size() < b.frames.size() &&
         a.frames[0].line == b.frames[0].line &&
         std::ranges::equal(a.frames, std::span(b.frames).first(a.frames.size()), same);
}

bool is_abort(const Crash& crash) {
  return crash.signal == "SIGABRT" || crash.signal == "SIGTRAP" || crash.signal == "SIGILL";
}

Sequel follows_if(bool condition) { return condition ? Sequel::follows : Sequel::none; }

Sequel from_same_printer(const Crash& a, const Crash& b, const Succession& succession) {
  if (same_stack(a, b)) {
    const bool is_logged = !succession.same_writer && !a.event.pid;
    // An exception's text is printed when it is thrown, and again where it ends up.
    const bool is_thrown_on = is_exception_text(a) && share_a_message(a, b) &&
                              (a.exception != b.exception || !b.other_stacks.empty());
    const bool is_asked_again = a.unwinder == Unwinder::debugger && !succession.has_head &&
                                !b.signal.empty() && a.frames[0].address;
    if (is_logged || is_thrown_on || is_asked_again) return Sequel::echo;
  }
  // ROOT repeats the frames that it suspects, and Ceph a failed check's stack.
  const bool says_nothing = b.signal.empty() && b.message.empty() && !succession.has_head;
  if (says_nothing &&
      (b.head_missing ? a.unwinder == Unwinder::debugger
                      : !a.assertion.empty() && succession.follows_directly) &&
      is_excerpt(a, b))
    return Sequel::echo;
  if (is_raised_on(a, b) && succession.same_writer && succession.lines_between == 0)
    return Sequel::raised_on;
  // Valgrind reports a bad access, and then the signal that it gets.
  if (a.event.pid && a.event.pid == b.event.pid && a.signal.empty() && !b.signal.empty() &&
      same_stack(a, b))
    return Sequel::echo;
  // The JVM prints the top frame at once, and the whole stack into a file that people paste below.
  if (a.unwinder == Unwinder::runtime && a.event.pid && a.event.pid == b.event.pid &&
      a.frames.size() == 1 && a.signal == b.signal && b.frames.size() > 1) {
    return Sequel::inside;
  }
  if (!a.signal.empty()) return Sequel::none;
  if (!is_exception_text(a)) {
    const bool is_adjacent = succession.follows_directly ||
                             (succession.lines_between == 0 &&
                              holds(b.frames, a.frames.back().address) && b.assertion.empty());
    // A failed check prints its stack, and then aborts into the same library's handler.
    return follows_if(a.unwinder == Unwinder::backtrace && is_abort(b) && is_adjacent &&
                      (!a.event.pid || a.event.pid == b.event.pid));
  }
  // The outer error's message stands above the inner one's, if it has one.
  return follows_if(succession.follows_directly && succession.is_announced && !a.message.empty() &&
                    b.signal.empty() && !same_stack(a, b) &&
                    (b.message.empty() || a.frames[0].address == b.frames[0].address));
}

}  // namespace

Sequel sequel_of(const Crash& a, const Crash& b, const Succession& succession) {
  if (a.format == b.format) return from_same_printer(a, b, succession);
  if (a.event.pid && b.event.pid) return follows_if(a.event.pid == b.event.pid);
  if (!is_compiled(a) && a.signal.empty() && is_exception_text(b)) {
    return b.signal.empty() && share_a_message(a, b) ? Sequel::inside : Sequel::none;
  }
  if (succession.lines_between > kAdjacent) return Sequel::none;
  // Python 3.14's faulthandler prints the native stack below its own.
  if (a.language() == Language::python && !a.signal.empty() && is_compiled(b) && b.signal.empty() &&
      succession.is_announced && !is_exception_text(b))
    return Sequel::beneath;
  if (is_exception_text(a) && b.language() == Language::java && !succession.has_head) {
    return Sequel::follows;
  }
  if (!a.signal.empty()) return follows_if(a.signal == b.signal);
  const bool ends_in_abort = is_exception_text(a)
                                 ? !a.exception.empty()
                                 : is_compiled(a) && a.unwinder != Unwinder::debugger;
  const bool says_no_more =
      (b.assertion.empty() || b.assertion == a.assertion) && b.exception.empty();
  return follows_if(ends_in_abort && b.signal == "SIGABRT" && says_no_more);
}

void add_stack(Crash& crash, const Crash& other) {
  const bool is_rethrow = crash.format == other.format;
  const StackRole role = is_compiled(crash) && !is_compiled(other) ? StackRole::caller
                         : is_rethrow && is_exception_text(crash)  ? StackRole::cause
                                                                   : StackRole::reprint;
  crash.other_stacks.push_back({is_rethrow ? "rethrown" : other.format, other.frames, role});
}

void join(Crash& crash, Crash&& later, Sequel sequel) {
  std::string text = crash.text + later.text;
  if (sequel == Sequel::inside || sequel == Sequel::beneath || sequel == Sequel::raised_on) {
    std::swap(crash, later);
    crash.exception = later.exception;
    if (crash.quotes.empty()) crash.quotes = later.quotes;
  }
  // A caller that it has already is of a traceback that was printed later, and wraps this one.
  std::vector<Stack> outer;
  if (sequel == Sequel::inside &&
      std::ranges::count(crash.other_stacks, StackRole::caller, &Stack::role) > 0)
    outer = std::exchange(crash.other_stacks, {});
  if (sequel != Sequel::echo && sequel != Sequel::raised_on) add_stack(crash, later);
  if (sequel == Sequel::beneath) {
    crash.complete_from(later);
    crash.format = later.format;
  }
  if (sequel != Sequel::raised_on)
    std::ranges::move(later.other_stacks, std::back_inserter(crash.other_stacks));
  for (Stack& stack : outer) {
    if (stack.role == StackRole::caller) stack.role = StackRole::cause;
    crash.other_stacks.push_back(std::move(stack));
  }
  crash.text = std::move(text);
  if (crash.event.host.empty() && !crash.event.pid) crash.event.host = later.event.host;
  if (!crash.event.pid) crash.event.pid = later.event.pid;
  if (crash.thread.empty()) crash.thread = later.thread;
  if (crash.signal.empty() && (is_compiled(crash) || crash.format == later.format))
    crash.signal = later.signal;
}

}  // namespace crashfold
