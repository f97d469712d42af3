#pragma once

// What a format must say about itself. A format knows its own grammar, a line at a time, and
// nothing about prefixes, quoting, wrapping or ranks.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "proto/crash.h"

namespace crashfold {

struct Format;

/// As a cause's `fault`, it says that the stack was printed for a warning, and is no crash.
constexpr const char* kWarning = "warning";

/// What one line contributes to a trace.
struct Piece {
  enum Kind : std::uint8_t {
    none,
    head,      ///< Begins a failure's report.
    detail,    ///< Says more about the failure.
    header,    ///< Announces the frames.
    section,   ///< Announces one of several stacks.
    frame,     ///< With an `index` if frames are numbered.
    slot,      ///< A frame's number, whose text was torn off.
    location,  ///< The file and line of the frame before it.
    filler,    ///< Part of the report, of no use unless it has more of its section's message.
    end,
    boundary,  ///< Other text, but the open trace can't go on below it.
  };
  /// Whether the next line may hold more of this one.
  enum Fit : std::uint8_t {
    closed,   ///< No: it ends with a delimiter.
    open,     ///< Perhaps: it is valid, but would be so if it were cut.
    partial,  ///< Yes, or the rest is lost. `kind` says what can be had without it.
  };

  Kind kind = none;
  Fit fit = closed;
  size_t column = 0;  ///< Where the grammar starts. What stands before it is a prefix.
  std::optional<int> index;
  bool counts_down = false;       ///< Frames may be printed outermost first, from any number.
  bool guessed = false;           ///< Only its place in a trace says what this line is.
  bool is_guess = false;          ///< No format reads it, but it has the look of a frame.
  bool is_retold = false;         ///< Another process prints this trace again.
  bool begins = false;            ///< It can't continue the open trace.
  bool restarts = false;          ///< This frame begins another stack of the open trace.
  bool unlabelled = false;        ///< Its process's label was torn off, and came as a filler.
  bool crashing = false;          ///< This section is the failure's own stack.
  std::string label;              ///< Of a section. A filler's is kept for the next line.
  std::optional<StackRole> role;  ///< Of a section, if not the format's usual.
  Frame content;                  ///< Of a frame or a location.
  Cause cause;
  std::string_view host;
  std::string_view program;
  std::string_view thread;
  std::string_view test;
  std::string_view job;
  std::string_view step;
  std::string_view ranks;  ///< One, or a list such as "0-3,7".
  std::optional<std::int64_t> pid;
  std::optional<std::int64_t> tid;
  std::optional<Time> time;

  explicit operator bool() const { return kind != none || fit == partial; }

  /// Sets the essentials. Returns true, so that a reader can end with it.
  bool is(Kind new_kind, size_t new_column = 0, Fit new_fit = closed) {
    kind = new_kind;
    column = new_column;
    fit = new_fit;
    return true;
  }
};

/// A stack in the order of its printing.
struct Section {
  std::string label;
  bool crashing = false;
  std::vector<Frame> frames;
  Cause cause;  ///< What the details within this section said.
  std::optional<StackRole> role;
};

/// A failure's report, as far as it has been read.
struct Trace {
  const Format* format = nullptr;
  Crash crash;     ///< Its frames are in `sections` until the report ends.
  Cause preamble;  ///< What the lines above it said.
  std::vector<Section> sections{1};
  std::optional<std::int64_t> tid;
  std::optional<int> first_index;  ///< In the last section.
  std::optional<int> last_index;
  Piece::Kind last_kind = Piece::none;
  std::string carried;  ///< The label of the last piece, if that was a filler.
  size_t frame_indent = 0;
  int strays = 0;  ///< Lines of other text since its last piece.
  bool has_head = false;
  bool is_announced = false;  ///< It has had its header.
  bool has_end = false;
  bool is_witnessed = false;  ///< Another process printed it: a shell, a launcher, the kernel.

  [[nodiscard]] const std::vector<Frame>& frames() const { return sections.back().frames; }
  [[nodiscard]] bool has_frames() const { return sections.size() > 1 || !frames().empty(); }
};

struct Format {
  std::string_view name;

  /// Text in which `%` is any digit and `^` any hex digit; 5 bytes or more, or 4 at a cost in
  /// speed. A line that can begin a trace must hold a marker: text that is far from all markers is
  /// never split into lines.
  std::vector<std::string_view> markers;

  /// Patterns for what begins and what ends a line, to recover the lines of flattened text.
  std::string_view line_start;
  std::string_view line_end;

  /// Reads one line. `open` is the trace of this format that the line most likely continues, if
  /// there is one. Returns false, with `piece` in any state, if the line isn't this format's.
  std::function<bool(std::string_view line, const Trace* open, Piece& piece)> read;

  /// Optional. Finds the failure's message in the unclaimed lines above a trace, nearest last.
  /// Returns how many of the last lines it spans.
  std::function<size_t(std::span<const std::string_view> lines, Cause& cause)> read_preamble;

  /// Optional. Puts frames innermost first, marks the crashing section and the like, at the end.
  /// Returns false if this was no crash after all.
  std::function<bool(Trace& trace)> finish;

  int patience = 200;           ///< How many lines of other text may stand between two pieces.
  bool has_end_marker = false;  ///< So a trace without an `end` is cut off.
  bool line_by_line = false;    ///< Lines are written one by one, so processes interleave them.
  bool any_handler = false;     ///< A program's own signal handler may call it, and has any name.
  bool stackless = false;       ///< A head with a cause tells of a death even if no frame follows.
  bool leads = false;  ///< While its trace is open, it reads a line before other formats do.
  /// Its markers are common words, so they count only on a line that it reads.
  bool has_weak_markers = false;

  // What its crashes say of themselves; see `Crash`.
  Unwinder unwinder = Unwinder::backtrace;
  Language language = Language::native;  ///< Of the frames that have no symbol or offset.
  StackRole other_stacks = StackRole::thread;
  std::string_view thrown;
  bool dynamic_symbols = false;
};

/// The formats that are written in C++. Where two can read a line, the earlier one has it.
std::span<const Format* const> coded_formats();

/// It stands for every printer that we don't know.
const Format& guessed_format();

}  // namespace crashfold
