#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/job.h"

namespace crashfold {

/// Begins what `symbolize --annotate` adds to a line. The parser reads up to it.
constexpr std::string_view kAnnotationMark = "  ⇒ ";

/// What a text held besides its crashes.
struct ParseSummary {
  std::uint64_t crashes = 0;
  std::uint64_t signals_without_trace = 0;  ///< Those crashes that have a signal but no frames.
  std::vector<std::string> warnings;        ///< Binary data, a limit that was reached…
  std::vector<Remark> remarks;              ///< Only of a log that is read as one job.
};

/// Finds the crashes in a stream of text. How the text is cut into pieces makes no difference, no
/// text makes it throw, and its memory is bounded. An idle parser is small.
///
/// A crash has what was printed: a native frame's name is in `symbol`, for the symbolizer to
/// demangle. Its `event.key` follows docs/counting.md.
class Parser {
 public:
  using Sink = std::function<void(Crash&&)>;

  /// What identifies a trace that names no host and pid.
  struct Identity {
    /// A file is known by its bytes. A socket's text is not: two clients may print the same.
    bool by_content = true;
    /// Otherwise by this and the trace's position. If it is empty, every trace is a new event.
    std::string client_id;
    /// When the text was last written, if it isn't now. It gives the year of a time that has none.
    std::optional<Time> written;
  };

  /// How far reading has come, in offsets of newlines in the stream.
  struct Backlog {
    std::optional<std::uint64_t> first;  ///< No frame that is yet to be given out ends before this.
    std::uint64_t last = 0;              ///< Of the latest line that is, or may be, in a trace.
  };

  explicit Parser(Sink sink);
  Parser(Sink sink, Identity identity);
  ~Parser();

  void feed(std::string_view bytes);
  /// Gives out the traces that are being held in case more of them follows. For a stream that has
  /// been idle for a while; feeding may go on.
  void flush();
  /// A live stream has no more for now; call it several times a second while that holds. Unlike
  /// `flush`, it gives out a trace that looks unfinished only after a long silence.
  void pause(std::chrono::steady_clock::time_point now);
  /// Reads the lines that wait to see what follows them, but leaves open traces open.
  void catch_up();
  /// For a caller that follows the text rather than counts crashes: a failure that is printed
  /// twice is given out twice, each time as soon as it ends.
  void keep_printings_apart();
  /// For a caller that asks why a job failed: crashes get their `quotes`, and all wait for the
  /// stream's end, since a launcher's verdict may come at any distance.
  void read_as_one_job();

  /// Frames get the variables that a debugger has printed with them.
  void keep_values();

  /// For what it sorts before reading it: interleaved ranks, and exports. A gigabyte, if not set.
  void limit_memory(size_t bytes);

  [[nodiscard]] Backlog backlog() const;
  /// About how much memory the unfinished lines and traces take.
  [[nodiscard]] size_t held_bytes() const;
  /// The stream has ended.
  ParseSummary finish();
  /// The reading ends, but the stream may go on. A trace that looks unfinished is left, with a
  /// warning, for whoever reads it next.
  ParseSummary leave();

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace crashfold
