#pragma once

#include <array>
#include <deque>
#include <string_view>
#include <vector>

#include "parser/assembler.h"
#include "parser/crowd.h"
#include "parser/guesser.h"
#include "parser/limits.h"
#include "parser/line.h"
#include "parser/rank_tags.h"
#include "parser/recognizer.h"

namespace crashfold {

/// Restores the lines that a program printed from the lines that reached us, once for all formats:
/// decodes them, splits what was flattened and joins what was wrapped. Hands them to the assembler.
class Unwrapper {
 public:
  explicit Unwrapper(Assembler& assembler) : assembler_(assembler), recognizer_(assembler) {}

  /// Returns how many more lines are wanted, since they may be parts of a trace.
  size_t add(std::string_view raw, const Position& position);

  /// The lines that are added from now on are of this record of an export.
  void begin_record(std::string time, std::shared_ptr<const Envelope> envelope);

  /// With 0, no lines are sorted; see `Crowd`.
  void limit_sorting(size_t bytes) { most_sorted_ = bytes; }
  /// Notes the widths of whole lines that were read another way.
  void pass_over(std::string_view text);
  /// Hands on the lines that were held back to see what follows them.
  void drain();
  /// As `drain`, for the end of the text.
  void finish();

  [[nodiscard]] const std::deque<Line>& ahead() const { return ahead_; }
  [[nodiscard]] size_t held_bytes() const { return ahead_bytes_ + crowd_.held_bytes(); }
  [[nodiscard]] bool is_sorting() const { return !crowd_.empty(); }

 private:
  size_t enqueue(std::string_view text, const Position& position, bool continues);
  size_t enqueue(Line&& line);
  void push(Line&& line);
  void release_crowd();
  bool learn_label(const Reading& reading);
  void read_next();
  void drop_next(size_t count);

  bool split_flattened();
  bool learn_prefix(const Reading& reading);
  bool join_hard_wrap(const Reading& reading);
  bool join_partial(const Reading& reading);
  void replace_next(size_t count, Line line);
  static Line joined(const Line& head, std::string_view glue, std::string_view tail,
                     const Line& last);
  [[nodiscard]] bool is_wrap_width(size_t width, std::string_view rest, bool may_be_mail) const;
  [[nodiscard]] bool begins_a_line(const Line& line) const;

  Assembler& assembler_;
  Recognizer recognizer_;
  Guesser guesser_{assembler_, recognizer_};
  RankTags rank_tags_;
  Crowd crowd_;
  size_t most_sorted_ = limits::kSortedBytes;
  std::shared_ptr<const Envelope> envelope_;
  std::deque<Line> ahead_;
  size_t ahead_bytes_ = 0;
  std::ptrdiff_t quote_depth_ = 0;  ///< Of the last line.
  bool was_indented_ = false;
  std::string previous_;
  std::string record_time_;               ///< Of the physical line that is being added.
  std::vector<std::string> spare_texts_;  ///< So that a line costs no allocation.
  std::array<size_t, 48> widths_{};       ///< Of the latest physical lines.
  size_t lines_added_ = 0;
};

}  // namespace crashfold
