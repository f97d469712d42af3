#include "parser/assembler.h"

#include <algorithm>
#include <utility>

#include "parser/building.h"
#include "parser/limits.h"
#include "parser/patience.h"
#include "parser/prefix.h"
#include "parser/sequels.h"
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
  return channel != channels_.end() &&
         std::ranges::any_of(channel->second.open,
                             [](const DraftPtr& draft) { return draft->empty_slots > 0; });
}

const Trace* Assembler::open_trace(const Format& format, const std::string& writer) const {
  if (const auto channel = channels_.find(writer); channel != channels_.end()) {
    const std::vector<DraftPtr>& open = channel->second.open;
    for (size_t i = open.size(); i-- > 0 && open.size() - i <= kOpenUnlessLineByLine;) {
      if (open[i]->format == &format) return open[i].get();
    }
  }
  const Draft* latest = latest_for(writer);
  return latest != nullptr && latest->format == &format ? latest : nullptr;
}

const Format* Assembler::current_format(const std::string& writer) const {
  if (has_open_trace(writer)) return channels_.at(writer).open.back()->format;
  const Draft* latest = latest_for(writer);
  return latest == nullptr ? nullptr : latest->format;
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
    strays_.add(line, reading, lead, line_number_);
  }
  Draft* found = find_draft(reading);
  if (found == nullptr && !may_begin_a_trace(piece)) return;
  ++pieces_read_;
  const DraftPtr draft = found ? found->shared_from_this() : begin_draft(reading);
  if (found != nullptr) move_to_front(draft, reading.writer);
  if (found == nullptr) {
    draft->opening = line.position.hash;
    draft->is_from_record = !line.record_time.empty();
  }
  if (draft->prefix.empty())
    draft->prefix.append(line.record_time)
        .append(line.lead)
        .append(line.tag)
        .append(reading.prefix);
  Channel& channel = channels_[draft->writer];
  channel.last = latest_ = draft;
  channel.strays = draft->strays = 0;
  draft->last_line = line_number_;

  if (draft->crash.text.size() < limits::kSampleBytes) {
    const std::string_view printed = reading.body.substr(piece.column);
    draft->crash.text.append(printed.substr(0, limits::kSampleBytes)).push_back('\n');
  }
  // Another language's trace may follow as part of this exception's message.
  if (piece.kind == Piece::detail && piece.guessed)
    strays_.add(line, reading, reading.body, line_number_);
  const bool had_frames = draft->has_frames();
  const size_t frames_before = draft->frames_in_all;
  piece.content.line_end.bytes = last_piece_end_ = line.position.offset;
  if (!had_frames) draft->first_frame_end = last_piece_end_;
  apply(piece, *draft, channel.open);
  if (!had_frames && draft->has_frames()) {
    // Another trace has had frames since this one began, and hasn't ended.
    if (!framed_.empty()) {
      const Draft& other = *framed_.back();
      channel.tangled |= !other.is_closed && other.writer == draft->writer &&
                         other.format == draft->format && other.last_line > draft->first_line;
    }
    framed_.push_back(draft);
  }
  if (draft->frames_in_all > frames_before) {
    draft->position = line.position.hash;
    draft->bytes += reading.body.size() + sizeof(Frame);
    held_bytes_ += reading.body.size() + sizeof(Frame);
  }
  if (piece.kind == Piece::frame) {
    draft->frame_indent = reading.body.size() - trim_left(reading.body).size();
  }
  if (piece.kind == Piece::end) end_one(channel, *draft, piece.pid.has_value());
  give_out_ready();
}

Draft* Assembler::find_draft(const Reading& reading) {
  if (const auto channel = channels_.find(reading.writer); channel != channels_.end()) {
    const Channel& own = channel->second;
    if (Draft* draft = route(*reading.format, reading.piece, own.open, own.tangled)) return draft;
  }
  const Draft* latest = latest_for(reading.writer);
  if (latest == nullptr || latest->writer == reading.writer) return nullptr;
  return route(*reading.format, reading.piece, {&latest_, 1}, false);
}

DraftPtr Assembler::begin_draft(const Reading& reading) {
  const auto draft = std::make_shared<Draft>();
  draft->format = reading.format;
  draft->writer = reading.writer;

  draft->stamped_line = strays_.stamped_line(draft->writer, line_number_);
  const int preamble_lines = static_cast<int>(strays_.read_preamble(*draft));
  // A header alone may be another format's, which then needs these lines.
  if (preamble_lines == 0 && reading.piece.kind != Piece::header) strays_.forget(draft->writer);

  Channel& channel = channels_[draft->writer];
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
  if (joins_sequels_ && before && draft->strays_above <= kStraysBeforeSequel) {
    // A logger's echo may stand between them, with a prefix of its own.
    if (const DraftPtr echo = before->sequel.lock(); echo && echo->has_frames()) before = echo;
    before->sequel = draft;
  }

  if (!draft->format->line_by_line && channel.open.size() >= kOpenUnlessLineByLine) {
    const DraftPtr old = channel.open[channel.open.size() - kOpenUnlessLineByLine];
    if (!old->format->line_by_line) close(*old);
  }
  if (!channel.open.empty() && channel.open.back()->format == draft->format) {
    Draft& other = *channel.open.back();
    draft->is_crowded =
        other.last_line + 4 >= line_number_ &&
        (other.is_crowded || ((other.has_head || other.is_announced) && !other.has_frames()));
    other.is_crowded |= draft->is_crowded;
  }
  draft->first_line = line_number_;
  channel.open.push_back(draft);
  begun_.push_back(draft);
  return draft;
}

void Assembler::move_to_front(const DraftPtr& draft, const std::string& writer) {
  Channel& from = channels_[draft->writer];
  if (writer == draft->writer || (writer.empty() && draft->keeps_its_writer)) {
    draft->keeps_its_writer = true;
    if (from.open.back() == draft) return;
    const auto at = std::find(from.open.rbegin(), from.open.rend(), draft).base() - 1;
    from.tangled |= draft->has_frames() && from.open.back()->format == draft->format;
    std::rotate(at, at + 1, from.open.end());
  } else {
    std::erase(from.open, draft);
    if (from.open.empty()) channels_.erase(draft->writer);
    draft->writer = writer;
    channels_[writer].open.push_back(draft);
  }
}

void Assembler::add_stray(const Line& line, const Reading& reading) {
  const std::string_view text = trim(reading.body);
  if (text.empty() || text.starts_with("```") || text.starts_with("~~~")) return;
  strays_.add(line, reading, reading.body, line_number_);
  const auto found = channels_.find(reading.writer);
  if (found == channels_.end()) return;
  Channel& channel = found->second;
  ++channel.strays;
  for (size_t i = channel.open.size(), seen = 0; i-- > 0 && seen++ < kOpenUnlessLineByLine;) {
    const DraftPtr draft = channel.open[i];
    if (++draft->strays > draft->format->patience) close(*draft);
  }
}

/// An end marker may name no process. Among interleaved traces it ends the one that is plainly
/// complete, or all of them once each has had one.
void Assembler::end_one(Channel& channel, Draft& draft, bool is_named) {
  std::vector<DraftPtr> ending{draft.shared_from_this()};
  if (channel.tangled && !is_named && !ends_a_stack(draft)) {
    ending = channel.open;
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
  const DraftPtr keep = draft.shared_from_this();
  Channel& channel = channels_[draft.writer];
  channel.open.erase(std::find(channel.open.rbegin(), channel.open.rend(), keep).base() - 1);
  if (channel.unmatched_ends > 0 && !draft.has_end && draft.has_frames()) {
    --channel.unmatched_ends;
    draft.has_end = true;
  }
  if (channel.open.empty()) channel.tangled = false;
  if (!draft.has_frames() && draft.has_head && !draft.crash.signal.empty())
    ++signals_without_trace_;
  draft.is_dropped = !draft.has_frames() || !complete(draft);
}

void Assembler::gap() {
  line_number_ += kLinesInGap;
  strays_.clear();
  for (auto& [writer, channel] : channels_) {
    channel.strays += kLinesInGap;
    for (const DraftPtr& draft : std::vector(channel.open)) {
      if (draft->format->patience < kLinesInGap) close(*draft);
    }
  }
  give_out_ready();
}

void Assembler::give_out_ready() {
  const auto is_stale = [&](const Draft& draft) {
    return line_number_ - draft.last_line > kLinesOfSilence;
  };
  while (!begun_.empty()) {
    const DraftPtr oldest = begun_.front().lock();
    if (oldest && !oldest->is_closed) {
      if (begun_.size() <= limits::kOpenTraces && !is_stale(*oldest)) break;
      close(*oldest);
    }
    begun_.pop_front();
  }
  while (!framed_.empty()) {
    const Draft& first = *framed_.front();
    const bool may_get_sequel = joins_sequels_ && line_number_ - first.last_line <= kLinesForSequel;
    if (held_bytes_ <= limits::kOpenBytes &&
        (!first.is_closed || may_get_sequel || has_open_sequel(first))) {
      break;
    }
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
  if (first->is_dropped) return;
  absorb_sequels(*first);
  sink_(*first);
  first->is_dropped = true;
}

void Assembler::flush_quiet(std::optional<std::chrono::steady_clock::time_point> now) {
  for (const DraftPtr& draft : framed_) {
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

bool Assembler::settle(std::string_view format) {
  const bool are_ended = std::ranges::all_of(framed_, [&](const DraftPtr& draft) {
    return draft->is_closed && draft->format->name == format && draft->writer.empty();
  });
  if (are_ended) flush(false);
  return are_ended;
}

void Assembler::flush(bool all) {
  for (const DraftPtr& draft : framed_) {
    draft->ends_input = !draft->has_end && line_number_ - draft->last_line <= kLinesOfAnEnding;
    close(*draft);
  }
  if (all) {
    for (const std::weak_ptr<Draft>& begun : std::exchange(begun_, {})) {
      if (const DraftPtr draft = begun.lock()) close(*draft);
    }
  }
  while (!framed_.empty()) give_out_first();
}

}  // namespace crashfold
