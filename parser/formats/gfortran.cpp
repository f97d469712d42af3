// libgfortran:
//
//   Program received signal SIGFPE: Floating-point exception - erroneous arithmetic operation.
//
//   Backtrace for this error:
//   #0  0x14eda3027d4f in ???
//   #1  0x117edff in __grid_MOD_refine
//           at /src/grid.f90:88

#include <algorithm>

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern head(R"(Program received signal (SIG\w+): (.*?)\.?$)");
  static const Pattern header(
      R"(Backtrace for this error:|(?:Error termination|Program aborted)\. Backtrace:)");
  static const Pattern frame(
      R"(#(\d{1,3}) +(0x[0-9A-Fa-f]+|[fF]{8,16})(?: in (\S+)(?: at (\S+):(\d+|\?)(?: \(discriminator \d+\))?)?)?$)");
  static const Pattern location(R"(^\s*at (\S+):(\d+)$)");
  static const Pattern cut(R"(^\s*(?:at(?: \S*)?|#\d+ +0x\w+ in)$)");
  if (const Match found = frame.search(line); found && (open != nullptr || !found[3].empty())) {
    piece.index = parse_number<int>(found[1]);
    piece.content.address = parse_hex(found[2]);
    piece.content.pc = Pc::adjusted;
    set_symbol(piece.content, found[3]);
    set_source(piece.content, found[4], found[5]);
    return piece.is(Piece::frame, found.start, Piece::open);
  }
  if (const Match found = head.search(line)) {
    piece.cause = {.signal = std::string(found[1]), .message = std::string(found[2])};
    return piece.is(Piece::head, found.start, Piece::open);
  }
  if (const Match found = header.search(line)) {
    if (found[0].starts_with('E')) piece.cause.fault = "runtime error";
    if (found[0].starts_with('P')) piece.cause.signal = "SIGABRT";
    return piece.is(Piece::header, found.start);
  }
  if (open == nullptr) return false;
  if (const Match found = location.search(line)) {
    set_source(piece.content, found[1], found[2]);
    return piece.is(Piece::location, 0, Piece::open);
  }
  return cut.occurs_in(line) && piece.is(Piece::none, 0, Piece::partial);
}

size_t read_preamble(std::span<const std::string_view> lines, Cause& cause) {
  static const Pattern error(
      R"((?:Fortran runtime error|Operating system error): .*|ERROR STOP.*)");
  static const Pattern position(R"(At line (\d+) of file (\S+))");
  for (size_t i = lines.size(); i-- > 0 && lines.size() - i <= 4;) {
    if (const Match found = error.search(lines[i])) {
      cause.message = found[0];
      const Match at = i > 0 ? position.search(lines[i - 1]) : Match();
      cause.message_file = at[2];
      cause.message_line = parse_number<std::uint32_t>(at[1]).value_or(0);
      return lines.size() - i + (at ? 1 : 0);
    }
  }
  return 0;
}

bool finish(Trace& trace) {
  return trace.has_head || trace.is_announced || trace.frames().size() > 1;
}

}  // namespace

extern const Format gfortran{
    .name = "gfortran",
    .markers = {"received signal", "Backtrace for this", ". Backtrace:", "#%  0x", "#% 0x",
                "#%%  0x", "#%% 0x"},
    .line_start = R"(#\d+ +0x[0-9a-fA-F]+ in |Backtrace for this error:)",
    .read = read,
    .read_preamble = read_preamble,
    .finish = finish,
    .line_by_line = true,
    .stackless = true,
    .unwinder = Unwinder::runtime,
};

}  // namespace crashfold::formats
