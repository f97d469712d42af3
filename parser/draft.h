#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "parser/format.h"

namespace crashfold {

/// The frames that interleaved traces got at one depth, when it was unknown which was whose. If
/// all are alike, it makes no difference.
struct Contest {
  std::optional<Key> first;
  int frames = 0;
  bool differs = false;
};

/// A trace in the assembler's care.
struct Draft : Trace, std::enable_shared_from_this<Draft> {
  Cause preamble;  ///< What the lines above it said.
  std::string writer;
  std::string prefix;             ///< Of its first line.
  bool keeps_its_writer = false;  ///< Two of its lines had the same, so it isn't a line counter.
  bool is_closed = false;
  bool is_dropped = false;  ///< No crash, or now part of another.
  size_t frames_in_all = 0;
  size_t empty_slots = 0;  ///< How many of its last frames still wait for their text.
  size_t bytes = 0;
  std::vector<std::pair<size_t, std::shared_ptr<Contest>>> contests;  ///< By depth.

  Key position;                 ///< Of its last frame's line.
  Key opening;                  ///< The same, of its first line.
  std::string stamped_line;     ///< The line right above it, if that has a date and time.
  bool prints_time = false;     ///< In its own text, and not in a prefix.
  bool is_from_record = false;  ///< Of a JSON log, whose time is its prefix.
  bool ends_input =
      false;  ///< Next to nothing was read after it, so more of it may be written yet.
  std::uint64_t first_frame_end = 0;  ///< In the stream.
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

using DraftPtr = std::shared_ptr<Draft>;

}  // namespace crashfold
