// glog, and Abseil and Folly, which print much the same:
//
//   *** Aborted at 1496915083 (unix time) try "date -d @1496915083" if you are using GNU date ***
//   PC: @           0x80fb40 mesh::Cell::split()
//   *** SIGSEGV (@0x0) received by PID 13312 (TID 0x7fcaf4d68700) from PID 0; stack trace: ***
//       @     0x7fcb11759390 (unknown)
//       @           0x80fb40       2128  mesh::Cell::split()     (Abseil adds the frame's size)

#include <algorithm>

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "parser/formats/paddle.h"
#include "parser/interrupted.h"
#include "parser/signals.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool has_only_pc(const Trace& trace) {
  return std::ranges::all_of(trace.frames(),
                             [](auto& frame) { return frame.pc == Pc::interrupted; });
}

bool read_heading(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern aborted(R"(\*\*\* Aborted at (\d+) \([Uu]nix time)");
  static const Pattern received(
      R"(\*\*\* (SIG[A-Z]+|Signal \d+ \(SIG[A-Z]+\))(?: \(@?(0x[0-9a-f]+)\))? received )"
      R"((?:by PID (\d+)|at time=(\d+))?)");
  static const Pattern check(R"(\*\*\* Check failure stack trace: \*\*\*)");
  const auto set_time = [&](std::string_view seconds) {
    if (const auto number = parse_number(seconds)) piece.time = Time(std::chrono::seconds(*number));
  };
  if (const Match found = aborted.search(line)) {
    set_time(found[1]);
    return piece.is(Piece::head, found.start);
  }
  if (const Match found = check.search(line)) return piece.is(Piece::head, found.start);
  const Match found = received.search(line);
  if (!found) return false;
  piece.cause.signal = signal_in(found[1]);
  if (piece.cause.signal != "SIGABRT") piece.cause.fault_address = parse_hex(found[2]);
  piece.pid = parse_number(found[3]);
  set_time(found[4]);
  const bool continues = open != nullptr && open->crash.signal.empty() && has_only_pc(*open);
  return piece.is(continues ? Piece::detail : Piece::head, found.start);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern frame(
      R"((PC: )?@ +(0x[0-9a-f]+|[0-9a-f]{16}|\(nil\))(?: +(?:\d+|\(unknown\)) +)?(?: *(.+?))?)"
      R"((?: +\(?(\S+\.\w+):(\d+)\)?)?(?: \[repeated \d+x across cluster\].*)?$)");
  static const Pattern location(R"(^\s+(?:-> )?([./]\S+\.\w+):(\d+)$)");
  if (read_paddle(line, open, piece) || read_heading(line, open, piece)) return true;
  if (const size_t at = line.find("@ ... and at least"); at != std::string_view::npos) {
    return open != nullptr && piece.is(Piece::filler, at);
  }
  if (const Match found = frame.search(line)) {
    // "object @ 0x7f00" is common in logs, so a frame with no trace around it must be glog's to the
    // letter.
    const std::string_view before = line.substr(0, found.start);
    if (open == nullptr && found[1].empty() && !before.ends_with("  ") && !before.empty())
      return false;
    piece.content.address = parse_hex(found[2]).value_or(0);
    set_symbol(piece.content, found[3]);
    set_source(piece.content, found[4], found[5]);
    if (!found[1].empty()) {
      piece.content.pc = Pc::interrupted;
      piece.begins = open != nullptr && open->has_frames();
    }
    const bool is_cut =
        found[3].empty() || std::ranges::count(found[3], '(') > std::ranges::count(found[3], ')');
    return piece.is(Piece::frame, found.start, is_cut ? Piece::partial : Piece::open);
  }
  const Match found = location.search(line);
  set_source(piece.content, found[1], found[2]);
  return found && open != nullptr && piece.is(Piece::location, 0, Piece::open);
}

/// The PC line repeats a frame, or is the only place where Abseil names the faulting function.
bool finish(Trace& trace) {
  std::vector<Frame>& frames = trace.sections.back().frames;
  if (trace.is_announced) return finish_paddle(trace);
  std::optional<Frame> pc;
  if (frames[0].pc == Pc::interrupted && frames.size() > 1) {
    pc = std::move(frames[0]);
    frames.erase(frames.begin());
  }
  trace.crash.head_missing = !trace.has_head && !pc;
  if (trace.crash.head_missing) return frames.size() > 1;
  if (pc && pc->address != Address{0}) {
    auto at = std::ranges::find(frames, pc->address, &Frame::address);
    if (at == frames.end()) {
      const auto top = std::span(frames).first(std::min<size_t>(frames.size(), 4));
      const auto trampoline = std::ranges::find_if(top, may_be_trampoline);
      at = frames.insert(
          frames.begin() + (trampoline == top.end() ? 0 : trampoline - top.begin() + 1), *pc);
    }
    at->pc = Pc::interrupted;
  } else if (!trace.crash.signal.empty()) {
    const auto below = std::ranges::find_if_not(
        frames, [](const Frame& frame) { return contains(frame.symbol, "ignalHandler"); });
    if (below != frames.end() && may_be_trampoline(*below)) {
      mark_trampoline(frames, static_cast<size_t>(below - frames.begin()));
    }
  }
  return true;
}

}  // namespace

extern const Format glog{
    .name = "glog",
    .markers = {"C++ Traceback", "*** Aborted at", "*** SIG", "*** Signal ", "*** Check failure",
                "PC: @", "  @  ", "@ 0x^", "@ 0000"},
    .line_start = R"(\*\*\* (?:Aborted at|SIG|Check failure)|(?:PC: )?@ +0x[0-9a-f]+ )",
    .read = read,
    .finish = finish,
    .patience = 8,
    .stackless = true,
};

}  // namespace crashfold::formats
