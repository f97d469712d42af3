// The trace of a printer that we don't know: lines that look like frames, near the words of a
// failure.

#include "parser/formats/guess.h"

#include <algorithm>

#include "parser/format.h"
#include "parser/formats/any_frame.h"
#include "parser/signals.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

constexpr size_t kLinesOfMessage = 10;

bool read_failure(std::string_view line, Cause& cause) {
  static const Pattern failure(
      R"((?i)exception|error|fatal|panic|crash|abort|assert|segmentation|segfault|\bSIG[A-Z]{3,4}\b|signal \(?\d|\bdied\b|uncaught|unhandled|failed)");
  static const Pattern thrown(
      R"(\b((?:\w+(?:::|[.\\]))*(?:[A-Z]\w*?(?:Error|Exception|Defect|Failure)))\b(?:[:(]|\)|\]|$| in | at ))");
  if (!failure.occurs_in(line)) return false;
  cause.message = trim(line);
  cause.signal = signal_in(line);
  cause.exception = thrown.search(line)[1];
  return true;
}

/// Whether frames begin is for `Guesser` to say, which looks ahead. This reads on.
bool read(std::string_view line, const Trace* open, Piece& piece) {
  const std::optional<AnyFrame> any = read_any_frame(line);
  const bool has_frames = open != nullptr && open->has_frames();
  const size_t indent = line.size() - trim_left(line).size();
  if (any && has_frames && any->is_only_a_place() && open->strays == 0 &&
      open->last_kind == Piece::frame && open->frames().back().file.empty()) {
    piece.content = any->frame;
    return piece.is(Piece::location, any->column);
  }
  // Frames are aligned, but for their numbers' width.
  const bool is_aligned = !has_frames || open->frames().size() == 1 ||
                          any.value_or(AnyFrame()).column > 0 ||
                          (indent + 2 >= open->frame_indent && indent <= open->frame_indent + 2);
  const bool is_next = any && has_frames && any->index && open->last_index &&
                       std::abs(*any->index - *open->last_index) == 1;
  const bool fits = any && (!has_frames || is_next ||
                            (is_aligned && !open->last_index &&
                             any->evidence + static_cast<int>(open->strays == 0) >= 2) ||
                            (any->index > open->last_index && any->evidence > 2));
  if (!fits) {
    // Some print the error below the frames.
    const bool awaits_cause = has_frames && open->preamble.message.empty() &&
                              open->preamble.signal.empty() && open->crash.message.empty();
    return awaits_cause && !announces_stack(line) &&
           read_failure(without_log_prefix(line), piece.cause) && piece.is(Piece::end);
  }
  piece.content = any->frame;
  piece.index = any->index;
  piece.counts_down = piece.is_guess = true;
  // Ruby's first frame is also its error.
  if (!has_frames && contains(line, "Error)")) read_failure(line, piece.cause);
  return piece.is(Piece::frame, any->column);
}

size_t read_preamble(std::span<const std::string_view> lines, Cause& cause) {
  size_t spanned = 0;
  for (size_t i = lines.size(); i-- > 0 && lines.size() - i <= kLinesOfMessage;) {
    Cause found;
    if (announces_stack(lines[i]) && spanned == 0) spanned = lines.size() - i;
    if (!read_failure(without_log_prefix(lines[i]), found)) continue;
    const bool says_more = !found.signal.empty() || !found.exception.empty();
    if (cause.message.empty() || says_more) {
      cause = found;
      spanned = lines.size() - i;
    }
    if (says_more) break;
  }
  return spanned;
}

bool finish(Trace& trace) {
  static const Pattern outermost_first(R"((?i)most recent (?:call|frame) last|innermost last)");
  static const Pattern entry(R"(^(?:_start|__libc_start_main|main|MAIN__|\{main\}|<main>)\b)");
  static const Pattern dying(R"((?i)^(?:abort|raise|gsignal)\b|backtrace|stack_?trace)");
  std::vector<Frame>& frames = trace.sections.back().frames;
  const bool begins_at_entry = entry.occurs_in(frames.front().symbol) &&
                               !entry.occurs_in(frames.back().symbol) && frames.size() > 2;
  const bool ends_in_handler =
      dying.occurs_in(frames.back().symbol) && !dying.occurs_in(frames.front().symbol);
  if (begins_at_entry || ends_in_handler || outermost_first.occurs_in(trace.crash.text))
    std::ranges::reverse(frames);
  trace.crash.head_missing = false;
  return true;
}

}  // namespace

bool announces_stack(std::string_view line) {
  static const Pattern header(
      R"((?i)(?:back|stack|call(?:ing)?)[ _-]?(?:trace|stack|dump|frames)|trace ?back)");
  static const Pattern sentence(R"([;{}`"]|\w_?(?:[Tt]race|[Ss]tack)\w*\(|(?:\b[a-z]+,? ){7})");
  return header.occurs_in(line) && !sentence.occurs_in(line);
}

extern const Format guess{
    .name = "guess",
    .markers = {"acktrace",  "ackTrace",    "ACKTRACE",  "ack trace", "ack Trace",   "ACK TRACE",
                "raceback",  "RACEBACK",    "all stack", "all Stack", "allStack",    "allstack",
                "ing Stack", "all trace",   "all Trace", "tack dump", "tack frames", "xception",
                "EXCEPTION", "Error:",      "Error)",    "Error ",    "ERROR:",      "ERROR ",
                "ERROR]",    "rror: ",      "Fatal ",    "Fatal:",    "FATAL",       "fatal ",
                "fatal:",    "panic ",      "panic:",    "PANIC",     " crash",      "Crashed",
                "CRASH",     "egmentation", "egfault",   "SIGSEGV",   "SIGABRT",     "SIGFPE",
                "SIGBUS",    "SIGILL",      "Aborted",   "Aborting",  "ABORT",       "ssertion",
                "signal %",  " called at "},
    .read = read,
    .read_preamble = read_preamble,
    .finish = finish,
    .patience = 3,
    .any_handler = true,
    .has_weak_markers = true,
};

}  // namespace crashfold::formats
