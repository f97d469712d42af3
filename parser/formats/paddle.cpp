//   C++ Traceback (most recent call last):
//   0   mesh::Solver::run()
//   1   mesh::refine(int)
//   FatalError: `Segmentation fault` is detected by the operating system.
//     [TimeInfo: *** Aborted at 1628745164 (unix time) try "date -d @1628745164" … ***]
//     [SignalInfo: *** SIGSEGV (@0x10) received by PID 5606 (TID 0x7fe7d4604700) from PID 16 ***]

#include "parser/formats/paddle.h"

#include <algorithm>

#include "parser/signals.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {

bool read_paddle(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern frame(R"(^\s*(\d{1,3}) +([A-Za-z_].*)$)");
  static const Pattern signal(R"(\[SignalInfo: \*+ (SIG[A-Z]+) \(@(0x[0-9a-f]+)\))");
  if (const size_t at = line.find("C++ Traceback (most"); at != std::string_view::npos) {
    return piece.is(Piece::header, at);
  }
  if (open == nullptr || !open->is_announced) return false;
  if (const Match found = signal.search(line)) {
    piece.cause.signal = found[1];
    if (found[1] != "SIGABRT") piece.cause.fault_address = parse_hex(found[2]);
    return piece.is(Piece::end, found.start);
  }
  if (contains(line, "FatalError: ") || contains(line, "[TimeInfo: ")) {
    piece.cause.signal = signal_in(line);
    return piece.is(Piece::detail);
  }
  const Match found = frame.search(line);
  if (!found || parse_number<int>(found[1]) != open->last_index.value_or(-1) + 1) return false;
  piece.index = parse_number<int>(found[1]);
  piece.content.symbol = found[2];
  return piece.is(Piece::frame, 0, Piece::open);
}

bool finish_paddle(Trace& trace) {
  std::vector<Frame>& frames = trace.sections.back().frames;
  const auto handler = std::ranges::find_if(
      frames, [](const Frame& frame) { return contains(frame.symbol, "::SignalHandle("); });
  frames.erase(handler, frames.end());
  std::ranges::reverse(frames);
  return !trace.crash.signal.empty();
}

}  // namespace crashfold::formats
