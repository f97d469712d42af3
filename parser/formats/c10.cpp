// PyTorch's c10::Error:
//
//   RuntimeError: index 9 is out of range
//   Exception raised from refine at /src/grid.cpp:88 (most recent call first):
//   frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x1554e8b12f86 in
//   libc10.so) frame #1: <unknown function> + 0xdfc74 (0x15554f329c74 in /opt/libmesh.so)

#include <algorithm>

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "parser/signals.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool read_frame(std::string_view line, Piece& piece) {
  static const Pattern start(R"(frame #(\d{1,3}):\s*)");
  static const Pattern body(R"(^(.*?) ?\+ (0x[0-9a-f]+|\d+) \((0x[0-9a-f]+) in (.+?)\))");
  const Match found = start.search(line);
  const std::string_view rest = line.substr(found.end);
  if (!found || contains(rest, "`")) return false;  // lldb's frames start alike.
  piece.index = parse_number<int>(found[1]);
  Frame& frame = piece.content;
  if (const Match parts = body.search(rest)) {
    set_symbol(frame, parts[1]);
    (frame.symbol.empty() ? frame.offset : frame.symbol_offset) =
        parts[2].starts_with("0x") ? parse_hex(parts[2]) : parse_number<Address>(parts[2]);
    frame.address = parse_hex(parts[3]);
    frame.module = parts[4];
    return piece.is(Piece::frame, found.start);
  }
  const bool is_whole = read_native_frame(rest, frame).has_value();
  return piece.is(is_whole ? Piece::frame : Piece::none, found.start,
                  is_whole ? Piece::closed : Piece::partial);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern header(
      R"(Exception raised from (.+?) at (\S+):(\d+) \(most recent call first\):)");
  static const Pattern captured(R"(^\s*#(\d{1,3}) (.+) from (\S*):(\d+)$)");
  static const Pattern windows(R"(^\s*[0-9A-F]{16,32} +(\S+?)!(.+) \[(.+) @ (.+)\]$)");
  if (read_frame(line, piece)) return true;
  if (const Match found = header.search(line)) {
    piece.cause.message_function = found[1];
    piece.cause.message_file = found[2];
    piece.cause.message_line = parse_number<std::uint32_t>(found[3]).value_or(0);
    return piece.is(Piece::header, found.start);
  }
  if (const size_t at = line.find("Exception raised from "); at != std::string_view::npos) {
    return piece.is(Piece::none, at, Piece::partial);
  }
  if (open == nullptr) return false;
  if (contains(line, "<omitting python frames>") || contains(line, "C++ CapturedTraceback:")) {
    return piece.is(Piece::filler);
  }
  if (const Match found = captured.search(line)) {
    piece.index = parse_number<int>(found[1]);
    set_symbol(piece.content, found[2]);
    // With no line to give, it names the module and the offset in it.
    if (contains(found[3], ".so") ||
        (!found[3].empty() && !contains(file_name(found[3]), ".") && found[3] != "??")) {
      piece.content.module = found[3];
      if (found[4] != "0") piece.content.offset = parse_number<Address>(found[4]);
    } else {
      set_source(piece.content, found[3], found[4]);
    }
    return piece.is(Piece::frame, 0, Piece::open);
  }
  const Match found = windows.search(line);
  piece.content.module = found[1];
  if (!found[2].starts_with('<')) set_symbol(piece.content, found[2]);
  if (!found[3].starts_with('<')) set_source(piece.content, found[3], found[4]);
  return found && piece.is(Piece::frame);
}

size_t read_preamble(std::span<const std::string_view> lines, Cause& cause) {
  static const Pattern warning(R"(\[W(?:\d{3,4})? |\w*Warning: )");
  static const Pattern error(R"((?:what\(\): +|\b[\w.]*Error: |\[[EF](?:\d{3,4})? [^\]]*\] )(.*))");
  for (size_t i = lines.size(); i-- > 0 && lines.size() - i <= 10;) {
    if (warning.occurs_in(lines[i])) {
      cause.fault = kWarning;
    } else if (const Match found = error.search(lines[i])) {
      cause.message = found[1];
    } else {
      continue;
    }
    return lines.size() - i;
  }
  return 0;
}

bool finish(Trace& trace) {
  trace.crash.head_missing &= !trace.is_announced;
  return trace.is_announced || trace.frames().size() > 1;
}

}  // namespace

extern const Format c10{
    .name = "c10",
    .markers = {"frame #%", "Exception raised from"},
    .line_start = R"(frame #\d+: |Exception raised from )",
    .line_end = R"(\(0x[0-9a-f]+ in \S+\))",
    .read = read,
    .read_preamble = read_preamble,
    .finish = finish,
    .patience = 40,
    .other_stacks = StackRole::cause,
    .thrown = "c10::Error",
    .dynamic_symbols = true,
};

}  // namespace crashfold::formats
