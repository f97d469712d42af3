#include "parser/assembler.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

#include "parser/building.h"
#include "parser/limits.h"
#include "parser/patience.h"
#include "parser/prefix.h"
#include "parser/sequels.h"
#include "parser/values.h"
#include "proto/text.h"

namespace crashfold {
namespace {

/// A finished trace waits this many lines for a second printing of the same failure.
constexpr std::uint64_t kLinesForSequel = 64;
constexpr int kStraysBeforeSequel = 12;
/// A trace may go on below this many lines at the end of a log, such as a line that is half
/// written.
constexpr std::uint64_t kLinesOfAnEnding = 3;
/// A skipped stretch of text counts as this many lines.
constexpr int kLinesInGap = 100;
/// An unfinished trace is given up after this many lines without a piece.
constexpr std::uint64_t kLinesOfSilence = 20000;
/// Of a format that is written in one go, an older trace stays open only in case of a mix-up.
constexpr size_t kOpenUnlessLineByLine = 16;

/// A death's words wait this many lines for their stack, while other ranks print theirs.
constexpr std::uint64_t kLinesForStack = 256;
constexpr std::uint64_t kLinesInTurn = 64;
/// So many lines below a script's exception may still be its message.
constexpr int kLinesOfMessage = 6;

bool is_script(const Draft& draft) {
  const Language language = draft.format->language;
  return language == Language::python || language == Language::java ||
         language == Language::javascript;
}

/// A trace takes for its own the head that another format read right above it.
void take_heading(Draft& draft, Draft& heading) {
  const auto& pid = draft.crash.event.pid;
  if (heading.is_closed || heading.has_frames() || heading.last_line > draft.first_line ||
      (pid && heading.crash.event.pid && pid != heading.crash.event.pid) ||
      heading.crash.fault == kWarning) {
    return;
  }
  // Its own frames may yet come, among those of other ranks.
  if (heading.format->line_by_line && (draft.has_head || !draft.preamble.message.empty())) return;
  draft.preamble.complete_from(heading.preamble);
  draft.preamble.complete_from(heading.crash);
  draft.crash.text.insert(0, heading.crash.text);
  if (!heading.crash.quotes.empty()) draft.crash.quotes = heading.crash.quotes;
  draft.opening = heading.opening;
  draft.top = heading.top;
  std::ranges::move(std::exchange(heading.last_words, {}), std::back_inserter(draft.last_words));
  heading.is_dropped = true;
}

bool may_begin_a_trace(const Piece& piece) {
  return !piece.guessed && piece.kind != Piece::location && piece.kind != Piece::filler &&
         piece.kind != Piece::end;
}

}  // namespace

/// A line can continue another writer's trace where prefixes don't tell writers apart: one of them
/// has none, a heading has a prefix of its own, or the prefix counts the lines.
Draft* Assembler::latest_for(const std::string& writer) const {
  if (!latest_ || latest_->is_closed || line_number_ - latest_->last_line > 4) return nullptr;
  const std::string& other = latest_->writer;
  if (writer.empty() || writer == other) return latest_.get();
  if (!latest_->has_frames() &&
      (other.empty() || (!latest_->keeps_its_writer && !prefix_like(other, writer)))) {
    return latest_.get();
  }
  // Ranks count on too, when they take turns; but each has its heading.
  const bool is_numbered = !latest_->keeps_its_writer && !writer.starts_with('[') &&
                           counts_on(other, writer) && !channels_.contains(writer) &&
                           !strays_.has_lines_of(writer);
  return is_numbered ? latest_.get() : nullptr;
}

bool Assembler::has_open_trace(const std::string& writer) const {
  const auto channel = channels_.find(writer);
  return channel != channels_.end() && !channel->second.open.empty();
}

bool Assembler::awaits_frame_text(const std::string& writer) const {
  const auto channel = channels_.find(writer);
  return channel != channels_.end() && channel->second.empty_slots > 0 &&
         std::ranges::any_of(channel->second.open,
                             [](const DraftPtr& draft) { return draft->empty_slots > 0; });
}

const Trace* Assembler::open_trace(const Format& format, const std::string& writer) const {
  if (const auto channel = channels_.find(writer); channel != channels_.end()) {
    for (const DraftPtr& draft :
         channel->second.open | std::views::reverse | std::views::take(kOpenUnlessLineByLine)) {
      if (draft->format == &format) return draft.get();
    }
  }
  const Draft* latest = latest_for(writer);
  return latest != nullptr && latest->format == &format ? latest : nullptr;
}

const Trace* Assembler::current_trace(const std::string& writer) const {
  const auto channel = channels_.find(writer);
  return channel != channels_.end() && !channel->second.open.empty()
             ? channel->second.open.back().get()
             : latest_for(writer);
}

std::unordered_set<std::string> Assembler::open_writers() const {
  std::unordered_set<std::string> writers;
  for (const DraftPtr& draft : held()) {
    if (!draft->is_closed) writers.insert(draft->writer);
  }
  return writers;
}

const Draft* Assembler::oldest() const {
  const auto found =
      std::ranges::find_if(framed_, [](const DraftPtr& draft) { return draft->frames_in_all > 0; });
  return found == framed_.end() ? nullptr : found->get();
}

void Assembler::add(const Line& line, Reading& reading) {
  ++line_number_;
  Piece& piece = reading.piece;
  if (piece.kind == Piece::boundary) {
    if (Draft* ended = find_draft(reading)) close(*ended);
  }
  if (piece.kind == Piece::none || piece.kind == Piece::boundary) {
    add_stray(line, reading);
    give_out_ready();
    return;
  }
  if (const auto lead = trim(reading.body.substr(0, piece.column)); !lead.empty()) {
    keep_stray(line, reading, lead, false);
  }
  Draft* found = find_draft(reading);
  if (found == nullptr && !may_begin_a_trace(piece)) return;
  ++pieces_read_;
  const DraftPtr draft = found ? found->shared_from_this() : begin_draft(line, reading);
  if (found != nullptr) move_to_front(draft, reading.writer);
  if (draft->prefix.empty())
    draft->prefix.append(line.record_time)
        .append(line.lead)
        .append(line.tag)
        .append(reading.prefix);
  Channel& channel = channels_[draft->writer];
  channel.last = latest_ = draft;
  channel.strays = draft->strays = 0;
  draft->last_line = line_number_;

  const bool is_telling =
      draft->crash.quotes.empty() && (!piece.cause.signal.empty() || !piece.cause.message.empty() ||
                                      !piece.cause.exception.empty());
  keep_text(*draft, line, reading.body.substr(piece.column), is_telling);
  // Another language's trace may follow as part of this exception's message.
  if (piece.kind == Piece::detail && piece.guessed) keep_stray(line, reading, reading.body, true);

  const bool had_frames = draft->has_frames();
  const size_t frames_before = draft->frames_in_all;
  piece.content.line_end.bytes = last_piece_end_ = line.position.offset;
  if (!had_frames) draft->first_frame_end = last_piece_end_;
  draft->crash.guessed |= piece.is_guess;
  static const Drafts none;
  apply(piece, *draft, channel.empty_slots > 0 && channel.open.size() > 1 ? channel.open : none);
  if (keeps_values_ && piece.kind == Piece::frame) read_arguments(reading.body, *draft);
  if (piece.kind == Piece::slot) ++channel.empty_slots;
  if (piece.kind == Piece::frame && !piece.index && channel.empty_slots > 0) --channel.empty_slots;
  if (piece.pid && !piece.host.empty() && draft->format->line_by_line) {
    const Event& event = draft->crash.event;
    channel.by_process[process_of(*draft->format, event.host, *event.pid)] = draft.get();
  }
  if (!had_frames && draft->has_frames()) begin_frames(draft, channel);
  if (found == nullptr) draft->position = line.position;
  if (draft->frames_in_all > frames_before) {
    draft->position = line.position;
    draft->bytes += reading.body.size() + sizeof(Frame);
    held_bytes_ += reading.body.size() + sizeof(Frame);
  }
  if (piece.kind == Piece::frame) {
    draft->frame_indent = reading.body.size() - trim_left(reading.body).size();
  }
  if (piece.kind == Piece::end) end_one(channel, *draft, piece.pid.has_value());
  give_out_ready();
}

void Assembler::begin_frames(const DraftPtr& draft, Channel& channel) {
  // Another trace has had frames since this one began, and hasn't ended.
  if (const DraftPtr other = std::exchange(last_framed_, draft).lock()) {
    channel.tangled |= !other->is_closed && other->writer == draft->writer &&
                       other->format == draft->format && other->last_line > draft->first_line;
  }
  if (const DraftPtr heading = draft->heading.lock()) {
    take_heading(*draft, *heading);
    if (heading->is_dropped) close(*heading);
  }
  framed_.push_back(draft);
}

Draft* Assembler::find_draft(const Reading& reading) {
  if (const auto channel = channels_.find(reading.writer); channel != channels_.end()) {
    if (Draft* draft = route(*reading.format, reading.piece, channel->second)) return draft;
  }
  const Draft* latest = latest_for(reading.writer);
  if (latest == nullptr || latest->writer == reading.writer) return nullptr;
  return route(*reading.format, reading.piece, {.open = {latest_}});
}

DraftPtr Assembler::begin_draft(const Line& line, const Reading& reading) {
  const auto draft = std::make_shared<Draft>();
  begin(*draft, line, reading);
  draft->first_line = line_number_;
  strays_.read_stamp(*draft, reading.prefix);
  // A signal or an assertion above a script's exception is another process's.
  const bool takes_last_words =
      !is_script(*draft) || !reading.piece.cause.signal.empty() || reading.piece.content.address;
  const bool had_own_lines = strays_.has_lines_of(draft->writer);
  const int preamble_lines = static_cast<int>(strays_.read_preamble(
      *draft, takes_last_words, takes_last_words && reading.piece.kind == Piece::frame));
  draft->keeps_its_writer = preamble_lines > 0 && had_own_lines && !draft->writer.empty();
  // A header alone may be another format's, which then needs these lines.
  if (preamble_lines == 0 && reading.piece.kind != Piece::header) strays_.forget(draft->writer);
  link_to_earlier(draft, preamble_lines);

  Drafts& open = channels_[draft->writer].open;
  if (!draft->format->line_by_line && open.size() >= kOpenUnlessLineByLine) {
    const DraftPtr old = *std::prev(open.end(), kOpenUnlessLineByLine);
    if (!old->format->line_by_line) close(*old);
  }
  if (!open.empty() && open.back()->format == draft->format) {
    Draft& other = *open.back();
    draft->is_crowded =
        other.last_line + 4 >= line_number_ &&
        (other.is_crowded || ((other.has_head || other.is_announced) && !other.has_frames()));
    other.is_crowded |= draft->is_crowded;
  }
  draft->place = open.insert(open.end(), draft);
  draft->counts_as_open = !draft->writer.empty();
  open_with_writers_ += static_cast<size_t>(draft->counts_as_open);
  open_guesses_ += static_cast<size_t>(draft->format == &guessed_format());
  ++traces_begun_;
  begun_.push_back(draft);
  return draft;
}

void Assembler::link_to_earlier(const DraftPtr& draft, int preamble_lines) {
  const Channel& channel = channels_[draft->writer];
  DraftPtr before = channel.last.lock();
  int strays = channel.strays;
  // A logger's echo has the prefix of the first printing, and the logger's own.
  if (latest_ && latest_->last_line + 4 >= line_number_ &&
      draft->writer.starts_with(latest_->writer) && latest_->has_frames()) {
    before = latest_;
    strays = channels_[latest_->writer].strays;
  }
  draft->strays_above = std::max(0, strays - preamble_lines);
  draft->follows_directly = strays == 0;
  if (!before || draft->strays_above > kStraysBeforeSequel) return;
  if (!before->has_frames() && before->format != draft->format && !is_script(*draft))
    draft->heading = before;
  if (!joins_sequels_) return;
  // A logger's echo may stand between them, with a prefix of its own.
  if (const DraftPtr echo = before->sequel.lock(); echo && echo->has_frames()) before = echo;
  before->sequel = draft;
}

void Assembler::move_to_front(const DraftPtr& draft, const std::string& writer) {
  Channel& from = channels_[draft->writer];
  if (writer == draft->writer || (writer.empty() && draft->keeps_its_writer)) {
    draft->keeps_its_writer = true;
    if (from.open.back() == draft) return;
    from.tangled |= draft->has_frames() && from.open.back()->format == draft->format;
    from.open.splice(from.open.end(), from.open, draft->place);
  } else {
    leave_channel(*draft);
    if (from.open.empty()) channels_.erase(draft->writer);
    draft->writer = writer;
    Channel& to = channels_[writer];
    to.empty_slots += draft->empty_slots;
    draft->place = to.open.insert(to.open.end(), draft);
  }
}

void Assembler::leave_channel(Draft& draft) {
  Channel& channel = channels_[draft.writer];
  if (const Event& event = draft.crash.event; event.pid && !channel.by_process.empty()) {
    const auto entry = channel.by_process.find(process_of(*draft.format, event.host, *event.pid));
    if (entry != channel.by_process.end() && entry->second == &draft)
      channel.by_process.erase(entry);
  }
  channel.empty_slots -= std::min(channel.empty_slots, draft.empty_slots);
  channel.open.erase(draft.place);
}

void Assembler::keep_stray(const Line& line, const Reading& reading, std::string_view text,
                           bool is_quoted) {
  DraftPtr death = last_words_.read(line, reading, text, line_number_);
  if (death && death->first_line == line_number_) {
    ++pieces_read_;
    death->is_quoted |= is_quoted && !death->is_witnessed;
    death->counts_as_open = !death->writer.empty();
    open_with_writers_ += static_cast<size_t>(death->counts_as_open);
    framed_.push_back(death);
  }
  strays_.add(line, reading, text, line_number_, std::move(death));
}

void Assembler::add_stray(const Line& line, const Reading& reading) {
  const std::string_view text = trim(reading.body);
  if (text.empty() || text.starts_with("```") || text.starts_with("~~~")) return;
  const auto found = channels_.find(reading.writer);
  const DraftPtr last = found == channels_.end() ? nullptr : found->second.last.lock();
  if (keeps_values_ && last && !last->is_closed) read_local(reading.body, *last);
  keep_stray(line, reading, reading.body,
             last && is_script(*last) && last->last_kind == Piece::detail &&
                 found->second.strays < kLinesOfMessage);
  if (found == channels_.end()) return;
  Channel& channel = found->second;
  ++channel.strays;
  std::vector<DraftPtr> impatient;
  for (const DraftPtr& draft :
       channel.open | std::views::reverse | std::views::take(kOpenUnlessLineByLine)) {
    if (++draft->strays > draft->format->patience) impatient.push_back(draft);
  }
  for (const DraftPtr& draft : impatient) close(*draft);
}

/// An end marker may name no process. Among interleaved traces it ends the one that is plainly
/// complete, or all of them once each has had one.
void Assembler::end_one(Channel& channel, Draft& draft, bool is_named) {
  std::vector<DraftPtr> ending{draft.shared_from_this()};
  if (channel.tangled && !is_named && !ends_a_stack(draft)) {
    ending.assign(channel.open.begin(), channel.open.end());
    std::erase_if(
        ending, [&](auto& other) { return other->format != draft.format || !other->has_frames(); });
    if (++channel.unmatched_ends < std::ssize(ending)) return;
    channel.unmatched_ends = 0;
  }
  for (const DraftPtr& ended : ending) {
    ended->has_end = true;
    close(*ended);
  }
}

void Assembler::close(Draft& draft) {
  if (std::exchange(draft.is_closed, true)) return;
  open_with_writers_ -= static_cast<size_t>(draft.counts_as_open);
  open_guesses_ -= static_cast<size_t>(draft.format == &guessed_format());
  if (draft.death != nullptr) return;
  const DraftPtr keep = draft.shared_from_this();
  leave_channel(draft);
  Channel& channel = channels_[draft.writer];
  if (channel.unmatched_ends > 0 && !draft.has_end && draft.has_frames()) {
    --channel.unmatched_ends;
    draft.has_end = true;
  }
  if (channel.open.empty()) channel.tangled = false;
  if (draft.is_dropped) return;
  const bool is_half = was_cut_ && !draft.has_head && draft.preamble.signal.empty() &&
                       draft.preamble.message.empty();
  dropped_halves_ += static_cast<size_t>(is_half && draft.has_frames());
  const bool is_framed = draft.has_frames();
  draft.is_dropped = is_half || !(is_framed ? complete(draft) : complete_stackless(draft));
  if (!draft.is_dropped && !is_framed) framed_.push_back(keep);
  if (!draft.is_dropped || draft.crash.fault == kWarning) return;
  // What looked like their stack was none, so the words stand alone after all.
  for (const DraftPtr& words : draft.last_words) {
    close(*words);
    framed_.push_back(std::make_shared<Draft>(*words));
    framed_.back()->is_dropped = false;
  }
}

void Assembler::gap() {
  line_number_ += kLinesInGap;
  strays_.clear();
  last_words_.clear();
  for (const std::weak_ptr<Draft>& begun : begun_) {
    const DraftPtr draft = begun.lock();
    if (draft && draft->format->patience < kLinesInGap) close(*draft);
  }
  std::erase_if(channels_, [](const auto& entry) { return entry.second.open.empty(); });
  for (auto& [writer, channel] : channels_) channel.strays += kLinesInGap;
  for (const DraftPtr& draft : framed_) {
    if (draft->death != nullptr) close(*draft);
  }
  give_out_ready();
  was_cut_ = false;
}

void Assembler::give_out_ready() {
  const auto is_stale = [&](const Draft& draft) {
    return line_number_ - draft.last_line > kLinesOfSilence + 4 * begun_.size();
  };
  while (!begun_.empty()) {
    const DraftPtr oldest = begun_.front().lock();
    if (oldest && !oldest->is_closed) {
      if (begun_.size() <= limits::kOpenTraces && !is_stale(*oldest)) break;
      was_cut_ |= begun_.size() > limits::kOpenTraces && !looks_whole(*oldest, false);
      close(*oldest);
    }
    begun_.pop_front();
  }
  while (!framed_.empty()) {
    Draft& first = *framed_.front();
    // Once a crowd's lines are sorted, each rank that was open takes its whole turn.
    most_open_ = open_with_writers_ == 0 ? 0 : std::max(most_open_, open_with_writers_);
    const std::uint64_t turns = std::min(most_open_, 2 * limits::kWritersAtOnce);
    if (first.death != nullptr && (first.is_dropped || line_number_ - first.last_line >
                                                           kLinesForStack + kLinesInTurn * turns))
      close(first);
    const bool may_get_sequel = joins_sequels_ && line_number_ - first.last_line <= kLinesForSequel;
    if (held_bytes_ <= limits::kOpenBytes &&
        (!first.is_closed || may_get_sequel || has_open_sequel(first))) {
      break;
    }
    was_cut_ |= !first.is_closed && first.death == nullptr && !looks_whole(first, false);
    give_out_first();
  }
  if (channels_.size() > 2 * limits::kOpenTraces) {
    std::erase_if(channels_, [](const auto& entry) { return entry.second.open.empty(); });
  }
}

void Assembler::give_out_first() {
  const DraftPtr first = std::move(framed_.front());
  framed_.pop_front();
  held_bytes_ -= first->bytes;
  close(*first);
  if (first->is_dropped || (first->death != nullptr && !complete_stackless(*first))) return;
  if (first->frames_in_all > 0) absorb_sequels(*first);
  sink_(*first);
  first->is_dropped = true;
}

void Assembler::flush_quiet(std::optional<std::chrono::steady_clock::time_point> now) {
  for (const DraftPtr& draft : held()) {
    const bool is_followed = line_number_ > draft->last_line;
    if (now && std::exchange(draft->quiet_line, draft->last_line) != draft->last_line) {
      draft->quiet_since = *now;
    }
    draft->is_due = now ? *now - draft->quiet_since >= patience_for(*draft, is_followed)
                        : looks_whole(*draft, is_followed);
    draft->ends_input = !draft->has_end && line_number_ - draft->last_line <= kLinesOfAnEnding;
    if (draft->is_due) close(*draft);
  }
  for (size_t left = framed_.size(); left > 0; --left) {
    if (framed_.front()->is_due && !(now && awaits_sequel(*framed_.front()))) {
      give_out_first();
    } else {
      framed_.push_back(std::move(framed_.front()));
      framed_.pop_front();
    }
  }
}

bool Assembler::settle(const Format& format) {
  const bool are_ended = std::ranges::all_of(framed_, [&](const DraftPtr& draft) {
    return draft->is_dropped ||
           (draft->format == &format && (draft->is_closed || !format.has_end_marker));
  });
  if (!are_ended) return false;
  while (!framed_.empty()) give_out_first();
  return true;
}

std::vector<DraftPtr> Assembler::held() const {
  std::vector<DraftPtr> drafts(framed_.begin(), framed_.end());
  for (const std::weak_ptr<Draft>& begun : begun_) {
    if (DraftPtr draft = begun.lock(); draft && !draft->is_closed && !draft->has_frames())
      drafts.push_back(std::move(draft));
  }
  return drafts;
}

void Assembler::flush(bool all) {
  for (const DraftPtr& draft : held()) {
    draft->ends_input = !draft->has_end && line_number_ - draft->last_line <= kLinesOfAnEnding;
    if (all || draft->has_frames()) close(*draft);
  }
  if (all) begun_.clear();
  while (!framed_.empty()) give_out_first();
}

}  // namespace crashfold
