#include "parser/sequels.h"

#include <algorithm>

#include "parser/limits.h"
#include "proto/text.h"

namespace crashfold {
namespace {

/// A logged error, the Python traceback that it caused and that exception's own copy of the stack.
constexpr int kLongestChain = 3;
constexpr int kAdjacent = 3;

enum class Relation : std::uint8_t {
  none,
  echo,     ///< The same stack again.
  follows,  ///< Another stack of the same failure.
  inside,   ///< The native stack within the first one's exception: the better place to look.
};

bool is_one_of(const Crash& crash, std::initializer_list<std::string_view> formats) {
  return std::ranges::find(formats, crash.format) != formats.end();
}

bool is_exception_text(const Crash& crash) { return is_one_of(crash, {"dmlc", "c10"}); }

bool same_stack(const Crash& a, const Crash& b) {
  return std::ranges::equal(a.frames, b.frames, [](const Frame& x, const Frame& y) {
    return x.address == y.address && x.symbol == y.symbol && x.name == y.name && x.line == y.line;
  });
}

bool share_a_message(const Crash& a, const Crash& b) {
  const auto opening = [](std::string_view text) { return text.substr(0, text.find('\n')); };
  return contains(a.message, opening(b.message)) || contains(b.message, opening(a.message));
}

Relation relate_same_format(const Draft& first, const Draft& second) {
  const Crash& a = first.crash;
  const Crash& b = second.crash;
  if (same_stack(a, b)) {
    const bool is_logged = second.writer != first.writer && !a.event.pid;
    // An exception's text is printed when it is thrown, and again where it ends up.
    const bool is_thrown_on = is_exception_text(a) && share_a_message(a, b) &&
                              (a.exception != b.exception || !b.other_stacks.empty());
    if (is_logged || is_thrown_on) return Relation::echo;
  }
  // glog's failed check prints its stack, and then aborts into glog's handler.
  if (a.format == "glog")
    return a.signal.empty() && b.signal == "SIGABRT" && second.follows_directly ? Relation::follows
                                                                                : Relation::none;
  // The JVM prints the top frame at once, and the whole stack into a file that people paste below.
  if (a.format == "java" && a.event.pid && a.event.pid == b.event.pid && a.frames.size() == 1)
    return Relation::inside;
  // The outer error's message stands above the inner one's, if it has one.
  const bool is_rethrow = is_exception_text(a) && second.follows_directly && second.is_announced &&
                          !a.message.empty() && a.signal.empty() && b.signal.empty() &&
                          !same_stack(a, b) &&
                          (b.message.empty() || a.frames[0].address == b.frames[0].address);
  return is_rethrow ? Relation::follows : Relation::none;
}

Relation relate(const Draft& first, const Draft& second) {
  const Crash& a = first.crash;
  const Crash& b = second.crash;
  if (a.format == b.format) return relate_same_format(first, second);
  if (a.event.pid && b.event.pid) {
    return a.event.pid == b.event.pid ? Relation::follows : Relation::none;
  }
  if (is_one_of(a, {"python", "java"}) && a.signal.empty() && is_exception_text(b)) {
    return b.signal.empty() && share_a_message(a, b) ? Relation::inside : Relation::none;
  }
  if (second.strays_above > kAdjacent) return Relation::none;
  if (is_exception_text(a) && b.format == "java" && !second.has_head) return Relation::follows;
  if (!a.signal.empty()) return a.signal == b.signal ? Relation::follows : Relation::none;
  const bool ends_in_abort =
      is_exception_text(a) ? !a.exception.empty()
                           : is_one_of(a, {"ucx", "rust", "sanitizer", "glibc", "glog", "llvm"});
  const bool says_no_more =
      (b.assertion.empty() || b.assertion == a.assertion) && b.exception.empty();
  return ends_in_abort && b.signal == "SIGABRT" && says_no_more ? Relation::follows
                                                                : Relation::none;
}

void absorb(Draft& first, Draft& second, Relation relation) {
  Crash& a = first.crash;
  Crash& b = second.crash;
  const std::string text = a.text + b.text;
  if (relation == Relation::inside) {
    std::swap(a, b);
    a.exception = b.exception;
    first.position = second.position;
  }
  if (relation != Relation::echo) {
    a.other_stacks.push_back({a.format == b.format ? "rethrown" : b.format, std::move(b.frames)});
  }
  std::ranges::move(b.other_stacks, std::back_inserter(a.other_stacks));
  a.text = text.substr(0, limits::kSampleBytes);
  if (a.event.host.empty() && !a.event.pid) a.event.host = b.event.host;
  if (!a.event.pid) a.event.pid = b.event.pid;
  if (a.format == "glog" && b.format == "glog" && a.signal.empty()) a.signal = b.signal;
  first.sequel = second.sequel;
  second.is_dropped = true;
}

void absorb_sequels(Draft& draft, int depth) {
  while (const DraftPtr next = draft.sequel.lock()) {
    if (!next->is_closed || next->is_dropped || draft.crash.other_stacks.size() > limits::kFrames) {
      return;
    }
    if (depth < kLongestChain && next->format != draft.format) absorb_sequels(*next, depth + 1);
    const Relation relation = relate(draft, *next);
    if (relation == Relation::none) return;
    absorb(draft, *next, relation);
  }
}

}  // namespace

bool has_open_sequel(const Draft& draft) {
  DraftPtr next = draft.sequel.lock();
  for (int depth = 0; next && depth < kLongestChain; ++depth, next = next->sequel.lock()) {
    if (!next->is_closed) return next->has_frames();
  }
  return false;
}

void absorb_sequels(Draft& draft) { absorb_sequels(draft, 1); }

}  // namespace crashfold
