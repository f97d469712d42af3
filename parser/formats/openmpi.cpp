// Open MPI:
//
//   [node07:4242] *** Process received signal ***
//   [node07:4242] Signal: Segmentation fault (11)
//   [node07:4242] Signal code: Address not mapped (1)
//   [node07:4242] Failing at address: (nil)
//   [node07:4242] [ 0] /lib/libc.so.6(+0x3c050)[0x7f3d8ef32050]
//   [node07:4242] *** End of error message ***
//
// A frame's label, number and text are three writes, so any of them may stand alone.

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "parser/interrupted.h"
#include "parser/signals.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool read_frame(std::string_view text, size_t column, Piece& piece) {
  static const Pattern number(R"(^\[ ?(\d\d?)\](?: +|$))");
  const Match found = number.search(text);
  if (!found) return false;
  piece.index = parse_number<int>(found[1]);
  text.remove_prefix(found.end);
  if (text.empty()) return piece.is(Piece::slot, column);
  if (read_native_frame(text, piece.content)) return piece.is(Piece::frame, column);
  return piece.pid && piece.is(Piece::none, column, Piece::partial);
}

bool read_labelled(std::string_view text, size_t column, Piece& piece) {
  static const Pattern code(R"(^Signal code: *(.*?) *\(-?\d+\))");
  if (text.empty()) return piece.is(Piece::filler, column);
  if (text.starts_with("*** Process received")) return piece.is(Piece::head, column);
  if (text.starts_with("*** End of error")) return piece.is(Piece::end, column);
  if (consume(text, "Signal: ")) {
    piece.cause.signal =
        signal_in(std::string(text) + " signal " + std::string(text.substr(text.rfind('(') + 1)));
  } else if (const Match found = code.search(text)) {
    piece.cause.message = found[1];
  } else if (consume(text, "Failing at address: ")) {
    piece.cause.fault_address = text.starts_with("(nil)") ? 0 : parse_hex(text);
  } else {
    return read_frame(text, column, piece);
  }
  return piece.is(Piece::detail, column);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern label(R"(\[([\w.-]+):(\d+)\](?: |$))");
  for (Match found = label.search(line); found; found = label.search(line, found.end)) {
    piece.host = found[1];
    piece.pid = parse_number(found[2]);
    if (read_labelled(line.substr(found.end), found.start, piece)) return true;
  }
  piece = {.unlabelled = true};
  if (open == nullptr) return false;
  if (read_frame(trim_left(line), 0, piece)) return true;
  piece = {.guessed = true};
  return read_glibc_frame(trim_left(line), piece.content) == 0 && piece.is(Piece::frame);
}

bool finish(Trace& trace) {
  std::vector<Frame>& frames = trace.sections.back().frames;
  // A signal that another handler raised again has a sender's pid where the address should be.
  if (trace.crash.message.empty() || trace.crash.signal == "SIGABRT")
    trace.crash.fault_address.reset();
  if (trace.first_index != 0) return true;
  // Some builds show one or two frames of their own handler first.
  for (size_t depth = 0; depth < std::min<size_t>(frames.size(), 3); ++depth) {
    if (may_be_trampoline(frames[depth]) ||
        (depth == 0 && frames[0].symbol.empty() && !contains(frames[0].module, "libopen-pal"))) {
      mark_trampoline(frames, depth);
      break;
    }
  }
  return true;
}

}  // namespace

extern const Format openmpi{
    .name = "openmpi",
    .markers = {"Process received signal", "] Signal: ", "] Signal code:", "] Failing at ",
                "] [ %]", "] [%%]", "[ %] ", "End of error message", "[0x^^"},
    .line_start = R"(\[[\w.-]+:\d+\](?: |$))",
    .line_end = R"(\[0x[0-9a-f]+\])",
    .read = read,
    .finish = finish,
    .has_end_marker = true,
    .line_by_line = true,
    .stackless = true,
    .dynamic_symbols = true,
};

}  // namespace crashfold::formats
