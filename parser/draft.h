#pragma once

#include <chrono>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "parser/format.h"
#include "parser/line.h"

namespace crashfold {

/// The frames that interleaved traces got at one depth, when it was unknown which was whose. If
/// all are alike, it makes no difference.
struct Contest {
  std::optional<Key> first;
  int frames = 0;
  bool differs = false;
};

struct Death;
struct Draft;
using DraftPtr = std::shared_ptr<Draft>;
using Drafts = std::list<DraftPtr>;

/// A trace, or the words of a death, in the assembler's care.
struct Draft : Trace, std::enable_shared_from_this<Draft> {
  const Death* death = nullptr;  ///< Null for a trace.
  std::uint32_t more_read = 0;   ///< Which of that death's further lines have come.
  bool is_quoted = false;  ///< Its first line stands in a sentence, in code or in an error's text.
  std::vector<DraftPtr> last_words;  ///< The deaths that it took for its cause.
  std::weak_ptr<Draft> heading;      ///< Another format's head, with no frames, right above it.
  std::string ranks;
  std::shared_ptr<const Envelope> envelope;
  Drafts::iterator place;  ///< Among its writer's open traces.
  std::string writer;
  std::string prefix;             ///< Of its first line.
  bool keeps_its_writer = false;  ///< Two of its lines had the same, so it isn't a line counter.
  bool counts_as_open = false;    ///< It is among those with writers.
  bool is_closed = false;
  bool is_dropped = false;  ///< No crash, or now part of another.
  size_t frames_in_all = 0;
  size_t empty_slots = 0;  ///< How many of its last frames still wait for their text.
  size_t bytes = 0;
  std::vector<std::pair<size_t, std::shared_ptr<Contest>>> contests;  ///< By depth.

  Position position;            ///< Of its last frame's line.
  Position opening;             ///< Of its first line, or that of the death above it.
  std::string stamped_line;     ///< The line right above it, if that has a date and time.
  bool prints_time = false;     ///< In its own text, and not in a prefix.
  bool is_from_record = false;  ///< Of a JSON log, whose time is its prefix.
  bool ends_input =
      false;  ///< Next to nothing was read after it, so more of it may be written yet.
  std::uint64_t first_frame_end = 0;  ///< In the stream.
  std::uint64_t end = 0;              ///< Likewise, of its last line.
  Position top;                       ///< Of the first line that it was read from.
  std::uint64_t first_line = 0;
  std::uint64_t last_line = 0;
  bool is_crowded = false;  ///< It began in the middle of another report from the same writer.
  int strays_above = 0;     ///< Lines of other text between the trace before it and this.
  bool follows_directly = false;  ///< Not even its own message stands between them.
  std::weak_ptr<Draft> sequel;    ///< The trace that closely follows it, from the same writer.

  // In a live log.
  std::uint64_t quiet_line = 0;  ///< Its `last_line` since `quiet_since`.
  std::chrono::steady_clock::time_point quiet_since;
  bool is_due = false;
};

}  // namespace crashfold
