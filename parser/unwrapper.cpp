#include "parser/unwrapper.h"

#include <algorithm>
#include <utility>

#include "parser/decode.h"
#include "parser/flatten.h"
#include "parser/last_words.h"
#include "parser/limits.h"
#include "parser/parser.h"
#include "parser/prefix.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kLinesAhead = 32;
constexpr size_t kNarrowestWrap = 40;
constexpr size_t kWidestWrap = 1024;
constexpr size_t kLongestJoin = 32 << 10;

/// Mail wraps at a blank, which it drops, but cuts a word that is too long to fit.
bool was_cut_inside_word(std::string_view head, std::string_view tail) {
  constexpr size_t kLongestWord = 60;
  static const Pattern begins_word(R"(^(?:\s|\[0x|\(/|(?:at|from|in|const)\b|\(\w+=|\(\)|\+ ))");
  static const Pattern cut_word(R"((?:[-_/.:(]|_Z\w*|\S\([\w+]+)$)");
  const std::string_view last = head.substr(head.find_last_of(" \t") + 1);
  const std::string_view first = tail.substr(0, tail.find_first_of(" \t"));
  if (last.empty() || parse_hex(last) || last.ends_with(')') || last.ends_with(',') ||
      begins_word.occurs_in(tail))
    return false;
  if (first.starts_with('/') && !contains(last, "/")) return false;
  return last.size() + first.size() > kLongestWord || (last.size() > 8 && cut_word.occurs_in(last));
}

bool is_valid(const Reading& reading) {
  return reading.piece && reading.piece.fit != Piece::partial;
}

}  // namespace

size_t Unwrapper::add(std::string_view raw, const Position& position) {
  const size_t pieces_before = assembler_.pieces_read();
  size_t wanted = 0;
  if (!envelope_) record_time_.clear();
  if (const std::optional<std::string> decoded = decode(raw, &record_time_)) {
    for (bool continues = false; const std::string_view text : split(*decoded, '\n')) {
      wanted = std::max(wanted, enqueue(text, position, std::exchange(continues, true)));
    }
  } else {
    wanted = enqueue(raw, position, false);
  }
  return assembler_.pieces_read() != pieces_before ? limits::kLinesBelowMarker : wanted;
}

void Unwrapper::begin_record(std::string time, std::shared_ptr<const Envelope> envelope) {
  record_time_ = std::move(time);
  envelope_ = std::move(envelope);
}

size_t Unwrapper::enqueue(std::string_view text, const Position& position, bool continues) {
  text = text.substr(0, text.find(kAnnotationMark));
  widths_[lines_added_++ % widths_.size()] = text.size();
  Line line{.position = position,
            .width = text.size(),
            .continues = continues,
            .record_time = record_time_,
            .envelope = envelope_};
  if (envelope_) line.tag = envelope_->stream;
  if (!spare_texts_.empty()) {
    line.text = std::move(spare_texts_.back());
    spare_texts_.pop_back();
  }
  const std::string_view bare = unquoted(text);
  const auto depth = std::count(text.begin(), bare.begin(), '>');
  // pytest points at one line of a function's source with the sign that mail quotes with.
  const bool is_pointed_at =
      depth == quote_depth_ + 1 && was_indented_ && bare.starts_with("      ");
  quote_depth_ = depth;
  was_indented_ = bare.starts_with("    ");
  line.text.assign(is_pointed_at ? "> " : "").append(bare);
  if (!RankTags::has_tag(line.text)) return enqueue(std::move(line));
  size_t wanted = find_markers(text) ? limits::kLinesBelowMarker : 0;
  for (Line& mended : rank_tags_.mend(line)) wanted = std::max(wanted, enqueue(std::move(mended)));
  return wanted;
}

size_t Unwrapper::enqueue(Line&& line) {
  line.markers = find_markers(line.text);
  bool is_telling =
      guesser_.foresee(line) || line.markers || tells_of_death(line.text, line.markers);
  const size_t at_least = line.markers.readers.any() ? Guesser::kReach : 0;
  if (most_sorted_ == 0 ||
      (crowd_.empty() && assembler_.open_with_writers() <= limits::kWritersAtOnce)) {
    push(std::move(line));
  } else {
    Reading parts;
    recognizer_.split(line, parts);
    is_telling |= crowd_.add(parts.writer, line);
    if (crowd_.held_bytes() > most_sorted_) {
      release_crowd();
      assembler_.distrust_headless_traces();
    }
  }
  return is_telling ? limits::kLinesBelowMarker : at_least;
}

void Unwrapper::push(Line&& line) {
  ahead_bytes_ += line.text.size();
  ahead_.push_back(std::move(line));
  while (ahead_.size() > kLinesAhead || (ahead_bytes_ > limits::kLineBytes && !ahead_.empty())) {
    read_next();
  }
}

void Unwrapper::release_crowd() {
  while (!ahead_.empty()) read_next();
  const std::unordered_set<std::string> begun = assembler_.open_writers();
  crowd_.release([&](const std::string& writer) { return begun.contains(writer); },
                 [&](Line&& line) { push(std::move(line)); });
}

void Unwrapper::pass_over(std::string_view text) {
  size_t start = text.size();
  for (size_t lines = 0; lines < widths_.size() && start > 0; ++lines) {
    start = text.substr(0, start - 1).rfind('\n') + 1;
  }
  if (start == text.size()) return;
  for (const std::string_view line : split(text.substr(start, text.size() - start - 1), '\n')) {
    widths_[lines_added_++ % widths_.size()] = line.size() - (line.ends_with('\r') ? 1 : 0);
  }
}

void Unwrapper::drain() {
  if (!crowd_.empty()) release_crowd();
  while (!ahead_.empty()) read_next();
  ahead_bytes_ = 0;
}

void Unwrapper::finish() {
  for (Line& line : rank_tags_.flush()) enqueue(std::move(line));
  drain();
}

void Unwrapper::read_next() {
  if (split_flattened()) return;
  Reading reading;
  recognizer_.read(ahead_.front(), reading);
  if (learn_prefix(reading) || learn_label(reading)) {
    recognizer_.read(ahead_.front(), reading);
    assembler_.resplit_strays(recognizer_);
  }
  if (!reading.piece || reading.piece.fit != Piece::closed) {
    if (join_hard_wrap(reading) || join_partial(reading)) return;
  }
  guesser_.reconsider(ahead_, reading);
  if (reading.piece.is_guess && learn_prefix(reading)) {
    assembler_.resplit_strays(recognizer_);
    const size_t prefix_before = reading.prefix.size();
    recognizer_.split(ahead_.front(), reading);
    reading.piece.column -= std::min(reading.piece.column, reading.prefix.size() - prefix_before);
  }
  recognizer_.note_writer(reading);
  assembler_.add(ahead_.front(), reading);
  previous_.swap(ahead_.front().text);
  ahead_bytes_ -= std::min(ahead_bytes_, previous_.size());
  drop_next(1);
}

void Unwrapper::drop_next(size_t count) {
  for (; count > 0; --count) {
    std::string& text = ahead_.front().text;
    if (spare_texts_.size() < kLinesAhead && text.capacity() < kWidestWrap) {
      spare_texts_.push_back(std::move(text));
    }
    ahead_.pop_front();
  }
}

bool Unwrapper::split_flattened() {
  Line& line = ahead_.front();
  if (std::exchange(line.is_split, true) || line.markers.count < 2) return false;
  if (line.text.size() < kWidestWrap && recognizer_.may_be_described(line)) {
    // A described printer's line may look like two of another format's.
    Reading whole;
    recognizer_.read(line, whole);
    if (whole.piece && whole.format->leads) return false;
  }
  const std::vector<std::string_view> parts = unflatten(line.text, line.markers);
  if (parts.size() < 2) return false;
  std::vector<Line> lines;
  lines.reserve(parts.size());
  for (const std::string_view part : parts) {
    lines.push_back({std::string(part), line.tag, line.lead, line.position, 0, find_markers(part),
                     line.continues || !lines.empty(), true, line.record_time, line.envelope});
  }
  lines.back().width = line.width;
  drop_next(1);
  ahead_.insert(ahead_.begin(), std::move_iterator(lines.begin()), std::move_iterator(lines.end()));
  return true;
}

bool Unwrapper::learn_prefix(const Reading& reading) {
  if (!reading.piece || trim(reading.body.substr(0, reading.piece.column)).empty()) return false;
  for (size_t i = 1; i < std::min<size_t>(ahead_.size(), 6); ++i) {
    if (recognizer_.learn_prefix(reading, ahead_[i].text)) return true;
  }
  // Behind a known prefix, what the line above shares with this one is as likely a label.
  return reading.prefix.empty() && recognizer_.learn_prefix(reading, previous_);
}

/// What stands before a death's words may be part of them, so only a launcher's label is learnt
/// there.
bool Unwrapper::learn_label(const Reading& reading) {
  const Line& line = ahead_.front();
  if (reading.piece || !reading.prefix.empty() || line.markers.readers.none()) return false;
  const Reading labelled{.piece = {.kind = Piece::head, .column = label_length(line.text)},
                         .body = line.text};
  return labelled.piece.column > 0 && tells_of_death(line.text, line.markers) &&
         learn_prefix(labelled);
}

/// A terminal leaves many lines at its width, and none beyond. `rest` follows the line in question.
bool Unwrapper::is_wrap_width(size_t width, std::string_view rest, bool may_be_mail) const {
  if (width < kNarrowestWrap || width > kWidestWrap) return false;
  const auto equal = std::ranges::count(widths_, width);
  const auto longer = std::ranges::count_if(widths_, [&](size_t other) { return other > width; });
  // Mail, which wraps at blanks, leaves more lines just short of its width than at it.
  const auto nearly = std::ranges::count_if(
      widths_, [&](size_t other) { return other < width && other + 5 > width; });
  if (width == 80) return longer <= equal;
  const bool is_rest_of_number =
      !rest.empty() && rest.find_first_not_of("0123456789:") == std::string_view::npos;
  return ((equal >= 2 && (!may_be_mail || equal > nearly)) || is_rest_of_number) &&
         3 * longer <= equal;
}

bool Unwrapper::begins_a_line(const Line& line) const {
  Reading reading;
  recognizer_.read(line, reading);
  const Piece& piece = reading.piece;
  if (!piece && assembler_.has_open_guess()) return looks_like_frame(reading.body, false);
  // The end of a wrapped frame can pass for a whole one, unless frames have numbers.
  return piece && !piece.guessed && (piece.kind != Piece::frame || piece.index) &&
         trim(reading.body.substr(0, piece.column)).empty();
}

Line Unwrapper::joined(const Line& head, std::string_view glue, std::string_view tail,
                       const Line& last) {
  Line line{head.text, head.tag, head.lead, last.position, last.width};
  line.text.append(glue).append(tail);
  line.markers = find_markers(line.text);
  // Parts of one split that are joined again stay so, or the two steps would take turns for ever.
  line.continues = head.continues;
  line.is_split = last.is_split;
  line.record_time = head.record_time;
  line.envelope = head.envelope;
  return line;
}

void Unwrapper::replace_next(size_t count, Line line) {
  drop_next(count);
  ahead_.push_front(std::move(line));
}

bool Unwrapper::join_hard_wrap(const Reading& reading) {
  const Line& first = ahead_.front();

  if (ahead_.size() < 2 || !is_wrap_width(first.width, ahead_[1].text, !is_valid(reading)))
    return false;
  Line line = first;
  Reading whole = reading;
  size_t count = 1;
  for (; count < ahead_.size() && line.width == first.width && line.text.size() < kLongestJoin;
       ++count) {
    const Line& next = ahead_[count];
    if (trim(next.text).empty() || next.text.starts_with("```") || next.width > first.width ||
        !next.tag.empty())
      break;
    Reading rest;
    recognizer_.read(next, rest);
    // Where both halves are valid as they are, they were two lines.
    const bool both_stand = is_valid(whole) && rest.piece && !rest.piece.guessed;
    if (both_stand || !rest.prefix.empty() || begins_a_line(next)) break;
    // Mail, whose lines are only by chance as wide as each other, drops the blank before a path.
    line = joined(line, line.text.ends_with(" const") && next.text.starts_with('/') ? " " : "",
                  next.text, next);
    whole = {};
    recognizer_.read(line, whole);
  }
  if (count == 1) return false;
  const bool is_flattened = line.markers.count > 2 * first.markers.count + 2;
  if (reading.piece && !is_flattened &&
      (!is_valid(whole) || (is_valid(reading) && (whole.piece.kind != reading.piece.kind ||
                                                  whole.piece.guessed != reading.piece.guessed)))) {
    return false;
  }
  if (!whole.piece && !line.markers && !assembler_.current_format(whole.writer)) return false;
  replace_next(count, std::move(line));
  return true;
}

bool Unwrapper::join_partial(const Reading& reading) {
  if (reading.piece.fit != Piece::partial) return false;
  Line line = ahead_.front();
  for (size_t i = 1; i < std::min(ahead_.size(), kLinesAhead); ++i) {
    const Line& next = ahead_[i];
    Reading parts;
    recognizer_.split(next, parts);
    if (parts.body.empty()) continue;
    if (!parts.writer.empty() && parts.writer != reading.writer) return false;
    if (line.text.size() > kLongestJoin || begins_a_line(next)) return false;
    if (reading.piece.kind == Piece::frame) {
      Reading alone;
      recognizer_.read(next, alone);
      if (alone.format == reading.format && alone.piece.kind == Piece::frame) return false;
    }
    if (!parts.prefix.empty()) consume(parts.body, " ");
    const bool is_one_word = was_cut_inside_word(line.text, parts.body);
    const std::array tries{joined(line, is_one_word ? "" : " ", parts.body, next),
                           joined(line, is_one_word ? " " : "", parts.body, next)};
    for (const Line& attempt : tries) {
      Reading whole;
      recognizer_.read(attempt, whole);
      if (whole.format != reading.format || !is_valid(whole)) continue;
      replace_next(i + 1, attempt);
      return true;
    }
    line = tries[0];
  }
  return false;
}

}  // namespace crashfold
