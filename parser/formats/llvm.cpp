// LLVM's tools, and the programs that use its signal handler:
//
//   Stack dump:
//   0.  Program arguments: clang -c grid.cpp
//    #0 0x000000000086a7ea llvm::sys::PrintStackTrace(llvm::raw_ostream&, int)
//    (/bin/clang+0x86a7ea) #1 0x0000000000868f4c llvm::sys::RunSignalHandlers()
//    /src/Signals.cpp:104:20
//
// Without llvm-symbolizer it prints macOS's columns instead.

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool read_frame(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern start(R"(#(\d{1,3}) (0x[0-9a-f]{8,16})(?: +|$))");
  static const Pattern place(R"((?:^| )(?:\(([^()]+)\+(0x[0-9a-f]+)\)|(\S+):(\d+):\d+)$)");
  const Match found = start.search(line);
  const std::string_view rest = line.substr(found.end);
  if (!found || rest.starts_with("in ")) return false;
  const Match where = place.search(rest);
  // A sanitizer's nameless frames are the same, but for their addresses' width.
  if (open == nullptr && (!where || found[2].size() != 18)) return false;
  piece.index = parse_number<int>(found[1]);
  piece.content.address = parse_hex(found[2]);
  set_symbol(piece.content, where ? rest.substr(0, where.start) : rest);
  piece.content.module = where[1];
  piece.content.offset = parse_hex(where[2]);
  if (where[4] != "0") set_source(piece.content, where[3], where[4]);
  return piece.is(Piece::frame, found.start, where ? Piece::open : Piece::partial);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern head(
      R"((?:PLEASE|Please) submit a bug report|Stack dump(?::$| without symbol names))");
  static const Pattern arguments(R"(^\s*0\.\s+Program arguments: (\S+))");
  if (contains(line, "#") && read_frame(line, open, piece)) return true;
  piece = {};
  const bool awaits_frames = open != nullptr && !open->has_frames();
  if (const Match found = head.search(line)) {
    const bool is_again = awaits_frames && contains(found[0], "without");
    return piece.is(is_again                    ? Piece::filler
                    : found[0].starts_with('S') ? Piece::header
                                                : Piece::head,
                    found.start);
  }
  if (const Match found = arguments.search(line); found && awaits_frames) {
    piece.program = found[1];
    return piece.is(Piece::detail, 0, Piece::open);
  }
  // Older releases fall back on glibc's frames.
  if (open != nullptr && !open->last_index && open->strays < 8) {
    if (const auto start = read_glibc_frame(line, piece.content))
      return piece.is(Piece::frame, *start);
    piece.content = {};
  }
  int index = 0;
  const auto column = read_macos_frame(line, piece.content, index);
  piece.index = index;
  const bool is_next = open != nullptr && index == open->last_index.value_or(-1) + 1;
  return column && (is_next || contains(piece.content.symbol, "llvm::sys::")) &&
         piece.is(Piece::frame, *column, Piece::open);
}

size_t read_preamble(std::span<const std::string_view> lines, Cause& cause) {
  static const Pattern fatal(R"((?:LLVM ERROR|error in backend): .*|UNREACHABLE executed.*)");
  for (size_t i = lines.size(); i-- > 0 && lines.size() - i <= 8;) {
    if (const Match found = fatal.search(lines[i])) {
      cause.message = found[0];
      return lines.size() - i;
    }
  }
  return 0;
}

}  // namespace

extern const Format llvm{
    .name = "llvm",
    .markers = {"Stack dump", "submit a bug report", "#% 0x", "#%% 0x", "#%%% 0x", " 0x0000"},
    .line_start = R"(#\d+ 0x[0-9a-f]{16} |Stack dump:)",
    .read = read,
    .read_preamble = read_preamble,
    .patience = 100,
    .any_handler = true,
};

}  // namespace crashfold::formats
