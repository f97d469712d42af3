#pragma once

#include <deque>
#include <functional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "parser/draft.h"
#include "parser/last_words.h"
#include "parser/line.h"
#include "parser/recognizer.h"
#include "parser/routing.h"
#include "parser/strays.h"

namespace crashfold {

/// Builds traces from the pieces of any number of processes, and gives them out in the order in
/// which they began, once nothing more can belong to them.
class Assembler {
 public:
  explicit Assembler(std::function<void(Draft&)> sink) : sink_(std::move(sink)) {}

  void add(const Line& line, Reading& reading);
  /// Text was skipped here.
  void gap();
  /// Gives out every trace that has frames. With `all`, also gives up on those that have none.
  void flush(bool all);
  /// Gives out the traces that have been quiet for long enough by `now`; with no time, all that
  /// look whole.
  void flush_quiet(std::optional<std::chrono::steady_clock::time_point> now);

  /// Gives out all that has been read, unless a trace of another format is among it, or one that
  /// may go on. Returns whether it did.
  bool settle(const Format& format);
  /// Traces were cut off at a limit. Their other halves must not count as crashes of their own.
  void distrust_headless_traces() { was_cut_ = true; }
  /// From now on a trace is given out as soon as it ends, and is never joined with another.
  void keep_printings_apart() { joins_sequels_ = false; }

  void resplit_strays(const Recognizer& recognizer) { strays_.resplit(recognizer); }

  [[nodiscard]] const Trace* open_trace(const Format& format, const std::string& writer) const;
  [[nodiscard]] const Format* current_format(const std::string& writer) const {
    const Trace* trace = current_trace(writer);
    return trace == nullptr ? nullptr : trace->format;
  }
  /// The open trace that got its writer's last piece.
  [[nodiscard]] const Trace* current_trace(const std::string& writer) const;
  /// How many traces and deaths are open whose writers are known.
  void keep_values() { keeps_values_ = true; }
  [[nodiscard]] size_t open_with_writers() const { return open_with_writers_; }
  [[nodiscard]] std::unordered_set<std::string> open_writers() const;
  [[nodiscard]] bool has_open_guess() const { return open_guesses_ > 0; }
  [[nodiscard]] bool has_open_trace(const std::string& writer) const;

  /// Whether one of those has a frame number whose text was torn or wrapped off.
  [[nodiscard]] bool awaits_frame_text(const std::string& writer) const;
  [[nodiscard]] size_t held_bytes() const { return held_bytes_ + begun_.size() * sizeof(Draft); }
  [[nodiscard]] bool is_reading() const { return !begun_.empty(); }
  /// The trace with frames that has waited longest. Null if there is none.
  [[nodiscard]] const Draft* oldest() const;
  /// Whether nothing that it holds can still become a crash.
  [[nodiscard]] bool is_idle() const { return begun_.empty() && framed_.empty(); }
  [[nodiscard]] size_t dropped_halves() const { return dropped_halves_; }
  [[nodiscard]] size_t traces_begun() const { return traces_begun_; }
  [[nodiscard]] std::uint64_t last_piece_end() const { return last_piece_end_; }
  [[nodiscard]] size_t pieces_read() const { return pieces_read_; }

 private:
  [[nodiscard]] Draft* latest_for(const std::string& writer) const;
  Draft* find_draft(const Reading& reading);
  DraftPtr begin_draft(const Line& line, const Reading& reading);
  void link_to_earlier(const DraftPtr& draft, int preamble_lines);
  void begin_frames(const DraftPtr& draft, Channel& channel);
  void leave_channel(Draft& draft);
  void keep_stray(const Line& line, const Reading& reading, std::string_view text, bool is_quoted);
  void move_to_front(const DraftPtr& draft, const std::string& writer);
  void add_stray(const Line& line, const Reading& reading);
  void end_one(Channel& channel, Draft& draft, bool is_named);
  [[nodiscard]] std::vector<DraftPtr> held() const;
  void close(Draft& draft);
  void give_out_ready();
  void give_out_first();

  std::function<void(Draft&)> sink_;
  std::unordered_map<std::string, Channel> channels_;  ///< By writer.
  DraftPtr latest_;                                    ///< Got the last piece.
  std::deque<DraftPtr>
      framed_;  ///< In the order of their first frames, with the deaths that have none.
  std::deque<std::weak_ptr<Draft>> begun_;
  std::weak_ptr<Draft> last_framed_;
  Strays strays_;
  LastWords last_words_;
  std::uint64_t line_number_ = 0;
  std::uint64_t last_piece_end_ = 0;
  bool joins_sequels_ = true;
  size_t held_bytes_ = 0;
  size_t pieces_read_ = 0;
  size_t traces_begun_ = 0;
  bool keeps_values_ = false;
  size_t open_with_writers_ = 0;
  size_t most_open_ = 0;  ///< Since none was.
  size_t open_guesses_ = 0;
  size_t dropped_halves_ = 0;
  bool was_cut_ = false;
};

}  // namespace crashfold
