#include "parser/guesser.h"

#include <algorithm>

#include "parser/assembler.h"
#include "parser/catalog.h"
#include "parser/formats/any_frame.h"
#include "parser/formats/guess.h"
#include "proto/text.h"

namespace crashfold {
namespace {

using formats::AnyFrame;

constexpr size_t kLinesAnnounced = 4;
constexpr int kPlainEvidence = 2;

bool has_failure_words(const Line& line) { return line.markers.readers[catalog().bit_of_guess()]; }

/// Below a heading, numbered names are enough. Elsewhere a frame must say where it is.
bool is_plain(const AnyFrame& any, bool is_announced) {
  const bool has_place = any.frame.address || any.frame.line > 0 || any.frame.offset ||
                         any.frame.symbol_offset || any.is_call;
  return (any.evidence >= kPlainEvidence && has_place) ||
         (is_announced && (any.index || any.frame.line > 0));
}

/// A known format has read some frames, and this is the next one in a shape that it doesn't know.
bool adopt(const Trace& trace, Reading& reading) {
  if (trace.last_kind != Piece::frame || trace.strays > (trace.last_index ? 2 : 0) ||
      trace.format->line_by_line || trace.frames().empty() ||
      trace.format->language != Language::native || reading.piece.fit == Piece::partial) {
    return false;
  }
  const std::optional<AnyFrame> any = formats::read_any_frame(reading.body);
  const bool is_next =
      any && is_plain(*any, false) &&
      (trace.last_index ? any->index == *trace.last_index + 1
                        : !any->index && any->frame.address && trace.frames().back().address);
  // One that can't be placed is left out, but not in silence.
  const bool is_stray_frame =
      any && trace.strays == 0 && any->index && any->evidence > kPlainEvidence + 1;
  if (!is_next && !is_stray_frame) return false;
  reading.format = trace.format;
  reading.piece = {.kind = is_next ? Piece::frame : Piece::filler,
                   .index = is_next ? any->index : std::nullopt,
                   .is_guess = true,
                   .content = any->frame};
  return true;
}

bool read_as_guess(const Trace* open, Reading& reading) {
  Piece piece;
  if (!guessed_format().read(reading.body, open, piece)) return false;
  if (reading.piece.kind == Piece::head && (piece.kind != Piece::end || open->strays > 0))
    return false;
  // A format that knows this one line reads it better.
  if (reading.piece.kind == Piece::frame && piece.kind == Piece::frame)
    piece.content = std::move(reading.piece.content);
  reading.format = &guessed_format();
  reading.piece = std::move(piece);
  return true;
}

}  // namespace

void Guesser::reconsider(const std::deque<Line>& ahead, Reading& reading) {
  if (has_failure_words(ahead.front())) {
    lines_in_reach_ = kReach + 1;
    if (formats::announces_stack(reading.body)) lines_announced_ = kLinesAnnounced + 1;
  }
  const bool is_unread = reading.piece.kind == Piece::none || reading.piece.kind == Piece::boundary;
  if (!reading.body.empty() &&
      (is_unread || ((reading.piece.kind == Piece::frame || reading.piece.kind == Piece::head) &&
                     assembler_.has_open_guess()))) {
    const Trace* open = assembler_.current_trace(reading.writer);
    const bool is_guessing = open != nullptr && open->format == &guessed_format();
    const bool goes_on = is_guessing ? !formats::announces_stack(reading.body.substr(
                                           0, reading.body.find_first_of("(:."))) ||
                                           open->strays == 0
                                     : false;
    const bool is_read = goes_on ? read_as_guess(open, reading)
                                 : open != nullptr && is_unread && adopt(*open, reading);
    // A known format may wait long for its next frame, but not behind the words of another failure.
    const bool is_inside_known = open != nullptr && !is_guessing && open->has_frames() &&
                                 static_cast<size_t>(open->strays) + lines_in_reach_ <= kReach + 1;
    if (!is_read && is_unread && !is_inside_known && lines_in_reach_ > 0 &&
        begins_run(ahead, reading) && read_as_guess(nullptr, reading))
      reading.piece.begins = true;
  }
  lines_in_reach_ -= static_cast<size_t>(lines_in_reach_ > 0);
  lines_announced_ -= static_cast<size_t>(lines_announced_ > 0);
}

bool Guesser::begins_run(const std::deque<Line>& ahead, const Reading& reading) const {
  const bool is_announced = lines_announced_ > 0;
  const std::optional<AnyFrame> first = formats::read_any_frame(reading.body);
  // A message may name a place too. It is a frame only if it says as much as one.
  if (!first || !is_plain(*first, is_announced && !has_failure_words(ahead.front())) ||
      (formats::announces_stack(reading.body) && !first->index && !first->frame.address)) {
    return false;
  }
  std::optional<int> index = first->index;
  int frames = 1;
  int others = 0;
  bool differs = false;
  for (size_t i = 1; i < ahead.size() && others <= guessed_format().patience; ++i) {
    Reading next;
    recognizer_.read(ahead[i], next);
    if (next.writer != reading.writer || next.body.empty()) continue;
    if (next.piece.kind != Piece::none && next.piece.kind != Piece::frame && !next.piece.guessed)
      return false;
    const std::optional<AnyFrame> any =
        next.piece.kind == Piece::frame ? std::nullopt : formats::read_any_frame(next.body);
    const bool is_in_step =
        any && (index ? any->index && std::abs(*any->index - *index) <= 1 + others : !any->index);
    if (!is_in_step || !is_plain(*any, is_announced)) {
      ++others;
      continue;
    }
    index = any->index;
    others = 0;
    differs |= any->frame != first->frame;
    if (++frames >= (is_announced || first->evidence > kPlainEvidence ? 2 : 3) && differs)
      return true;
  }
  return false;
}

bool Guesser::foresee(const Line& line) {
  if (has_failure_words(line)) lines_foreseen_ = kReach + 1;
  if (lines_foreseen_ == 0) return false;
  const bool is_frame = !line.markers && looks_like_frame(line.text, true);
  lines_foreseen_ = is_frame ? kReach : lines_foreseen_ - 1;
  return is_frame;
}

bool looks_like_frame(std::string_view line, bool is_announced) {
  const std::optional<AnyFrame> any = formats::read_any_frame(line);
  return any && is_plain(*any, is_announced);
}

}  // namespace crashfold
