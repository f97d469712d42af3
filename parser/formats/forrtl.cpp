// Intel's Fortran runtime, which clips long names to fit its columns:
//
//   forrtl: severe (174): SIGSEGV, segmentation fault occurred
//   Image              PC                Routine            Line        Source
//   libpthread-2.31.s  0000154CB708A8C0  Unknown               Unknown  Unknown
//   solve              0000000004622054  refine                     88  grid.f90

#include <algorithm>

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "parser/interrupted.h"
#include "parser/signals.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern head(R"(forrtl: (severe|error|warning|info) \((\d+)\): *(.*))");
  static const Pattern header(R"(Image +PC +Routine +Line)");
  static const Pattern cut_row(R"(^\s*\S+ +[0-9A-F]{16}(?: +\S+){0,2}$)");
  static const Pattern row(R"((\S+)? +([0-9A-F]{16}|[0-9A-F]{8}) +(\S+) +(\d+|Unknown) +(\S+)$)");
  if (const Match found = row.search(line); found && (open != nullptr || found[2].size() == 16)) {
    Frame& frame = piece.content;
    if (found[1] != "Unknown" && found[1] != ".") frame.module = found[1];
    frame.address = parse_hex(found[2]);
    if (*frame.address >> 32 == 0 && !frame.module.empty()) frame.offset = frame.address;
    set_symbol(frame, found[3]);
    set_source(frame, found[5], found[4]);
    // A table is written in one go, so a row follows the one above, whoever else has died.
    piece.index = open == nullptr ? 0 : open->last_index.value_or(-1) + 1;
    return piece.is(Piece::frame, found.start, Piece::open);
  }
  if (const Match found = header.search(line)) return piece.is(Piece::header, found.start);
  const Match found = head.search(line);
  if (!found)
    return open != nullptr && cut_row.occurs_in(line) && piece.is(Piece::none, 0, Piece::partial);
  Cause& cause = piece.cause;
  cause.message = found[3];
  cause.signal = contains(found[3], "floating") || contains(found[3], "divide by zero") ? "SIGFPE"
                 : contains(found[3], "Abort trap") ? "SIGABRT"
                                                    : signal_in(found[3]);
  if (cause.signal.empty()) cause.fault = "runtime error " + std::string(found[2]);
  if (found[1] == "warning" || found[1] == "info") cause.fault = kWarning;
  return piece.is(Piece::head, found.start, Piece::open);
}

/// The runtime is often linked into the program, with no names, so only the trampoline ends it.
bool finish(Trace& trace) {
  std::vector<Frame>& frames = trace.sections.back().frames;
  for (size_t i = 0; i + 2 < std::min<size_t>(frames.size(), 10) && !trace.crash.signal.empty();
       ++i) {
    if (frames[i].line > 0) break;
    if (frames[i].symbol.starts_with("for__signal_handl") && frames[i + 1].symbol.empty()) {
      mark_trampoline(frames, i + 1);
      break;
    }
    if (frames[i].symbol.empty() &&
        (frames[i].module.starts_with("libpthread") || frames[i].module.starts_with("libc-") ||
         frames[i].module.starts_with("libc."))) {
      mark_trampoline(frames, i);
      break;
    }
  }
  trace.crash.head_missing = !trace.has_head && !trace.is_announced;
  return !trace.crash.head_missing || frames.size() > 1;
}

}  // namespace

extern const Format forrtl{
    .name = "forrtl",
    .markers = {"forrtl: ", " Routine ", "Unknown  Unknown", "Unknown Unknown", ".f90", ".F90"},
    .line_start = R"(forrtl: |Image +PC +Routine|\S+ +[0-9A-F]{16} +\S+ +(?:\d+|Unknown) )",
    .read = read,
    .finish = finish,
    .patience = 8,
    .stackless = true,
    .unwinder = Unwinder::runtime,
};

}  // namespace crashfold::formats
