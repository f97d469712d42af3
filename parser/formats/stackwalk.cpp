// Breakpad's and rust-minidump's minidump_stackwalk:
//
//   Crash reason:  SIGSEGV /SEGV_MAPERR
//   Crash address: 0x110
//
//   Thread 0 (crashed)
//    0  libmesh.so!mesh::Cell::split(int) [cell.h : 31 + 0x7]
//       Found by: given as instruction pointer in context
//    1  solve + 0x69ac3c

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "parser/signals.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool read_frame(std::string_view line, const Trace* open, Piece& piece) {
  // Mozilla puts a revision after the file's name.
  static const Pattern named(
      R"((?:^|\s)(\d{1,4}) +([^\s!]+(?: [^\s!]+){0,2}?)!(.+?)(?: \[(.+?)(?::[0-9a-f]{12,})? : (\d+)(?: \+ 0x[0-9a-f]+)?\]| \+ (0x[0-9a-f]+))?$)");
  static const Pattern nameless(
      R"((?:^|\s)(\d{1,4}) +(?:(\S+(?: \S+){0,2}?) \+ (0x[0-9a-f]+)|(0x[0-9a-f]+))$)");
  Frame& frame = piece.content;
  frame.pc = Pc::adjusted;
  Match found = named.search(line);
  if (found && (open != nullptr || !found[5].empty())) {
    frame.module = found[2];
    set_symbol(frame, found[3]);
    set_source(frame, found[4], found[5]);
  } else if (found = nameless.search(line); found && open != nullptr) {
    frame.module = found[2];
    frame.offset = parse_hex(found[3]);
    frame.address = parse_hex(found[4]);
  } else {
    return false;
  }
  piece.index = parse_number<int>(found[1]);
  const bool is_cut = !frame.symbol.empty() && found[5].empty() && found[6].empty();
  return piece.is(Piece::frame, trim(line.substr(0, found.start)).empty() ? 0 : found.start,
                  is_cut ? Piece::partial : Piece::open);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern reason(R"(Crash reason: +(.*))");
  static const Pattern address(R"(Crash address: +(0x[0-9a-f]+))");
  static const Pattern crashed(R"((Thread \d+)(?: [^()]*)? \((?:crashed|requested dump).*)");
  static const Pattern other(R"(^\s*(Thread \d+)(?: +\S+){0,5}$)");
  static const Pattern registers(R"(Found by: |^\s*\w{1,3} = 0x[0-9a-f]+)");
  if (const Match found = reason.search(line)) {
    piece.cause = {.signal = signal_in(found[1]), .message = std::string(found[1])};
    if (contains(found[1], "STACK_OVERFLOW")) piece.cause.fault = "stack-overflow";
    return piece.is(Piece::head, found.start, Piece::open);
  }
  if (const Match found = crashed.search(line)) {
    piece.label = found[1];
    piece.crashing = true;
    piece.begins = open != nullptr && open->has_frames() && open->sections[0].crashing;
    return piece.is(Piece::section, found.start);
  }
  if (open != nullptr) {
    if (registers.occurs_in(line)) return piece.is(Piece::filler);
    if (contains(line, "Loaded modules:")) return piece.is(Piece::end);
    if (const Match found = address.search(line)) {
      piece.cause.fault_address = parse_hex(found[1]);
      return piece.is(Piece::detail, found.start);
    }
    if (const Match found = other.search(line)) {
      piece.label = found[1];
      return piece.is(Piece::section);
    }
  }
  return read_frame(line, open, piece);
}

}  // namespace

extern const Format stackwalk{
    .name = "stackwalk",
    .markers = {"Crash reason:", "Crash address:", "(crashed)", "(requested dump",
                "Found by: ", "% + 0x"},
    .line_start =
        R"(\s\d{1,3} +\S+(?:!\S| \+ 0x)|Crash (?:reason|address):|Thread \d+ \(crashed|Found by: |\s[re][a-z0-9]{1,2} = 0x)",
    .read = read,
    .patience = 40,
    .stackless = true,
    .unwinder = Unwinder::debugger,
};

}  // namespace crashfold::formats
