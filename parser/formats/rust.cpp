// Rust's panics, with RUST_BACKTRACE=1 or full:
//
//   thread 'main' panicked at src/grid.rs:88:17:
//   index out of bounds: the len is 3 but the index is 3
//   stack backtrace:
//      0:     0x55d27bd07290 - mesh::grid::refine::h0123456789abcdef
//                at ./src/grid.rs:88:17

#include <algorithm>

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool read_head(std::string_view line, Piece& piece) {
  static const Pattern head(R"(thread '([^']*)'(?: \(\d+\))? panicked at (.*))");
  static const Pattern place(R"(^(?:'(.*)', )?(\S+?):(\d+)(?::\d+)?(?::\s*(.*))?$)");
  const Match found = head.search(line);
  if (!found) return false;
  const Match parts = place.search(found[2]);
  piece.thread = found[1];
  piece.cause = {.fault = "panic",
                 .message = std::string(parts ? std::max(parts[1], parts[4])
                                              : found[2].substr(found[2].starts_with('\''))),
                 .message_file = std::string(parts[2]),
                 .message_line = parse_number<std::uint32_t>(parts[3]).value_or(0)};
  return piece.is(Piece::head, found.start, parts ? Piece::open : Piece::partial);
}

bool read_frame(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern frame(R"((?:^|\s)(\d{1,4}): +(?:(0x[0-9a-f]+) - )?([A-Za-z_<&(\[].*)$)");
  static const Pattern path(R"(^(?:<.*>|\w+)(?:::\S.*)$|^[\w.$@]+$|^<unknown>$)");
  static const Pattern crate_hash(R"(\b\[[0-9a-f]{12,16}\])");
  static const Pattern runtime(
      R"(^(?:rust_begin_unwind|(?:core|std)::(?:panicking|sys|rt|backtrace\w*)::))");
  const Match found = frame.search(line);
  if (!found) return false;
  // The newer mangling gives each crate a hash, which changes with every build.
  const std::string symbol = crate_hash.replace(found[3], "");
  if (!path.occurs_in(symbol)) return false;
  piece.index = parse_number<int>(found[1]);
  const bool is_next =
      open != nullptr && (open->last_index ? piece.index > open->last_index : open->is_announced);
  if (!is_next && !runtime.occurs_in(symbol)) return false;
  piece.content.address = parse_hex(found[2]);
  set_symbol(piece.content, symbol);
  return piece.is(Piece::frame, trim(line.substr(0, found.start)).empty() ? 0 : found.start,
                  Piece::open);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern header(R"([Ss]tack backtrace:$)");
  static const Pattern location(R"(^\s*at (\S+?|(?:/|[A-Z]:\\).*?):(\d+)(?::\d+)?$)");
  static const Pattern cut_location(R"(^\s*at(?: \S*)?$)");
  if (read_head(line, piece) || read_frame(line, open, piece)) return true;
  piece = {};
  if (const Match found = header.search(line)) return piece.is(Piece::header, found.start);
  // With the head gone, a position is the first sign that the numbered names are Rust's frames.
  if (open == nullptr)
    return contains(line, ".rs:") && location.occurs_in(line) && piece.is(Piece::header);
  if (const Match found = location.search(line)) {
    set_source(piece.content, found[1], found[2]);
    return piece.is(Piece::location, 0, Piece::open);
  }
  if (cut_location.occurs_in(line)) return piece.is(Piece::none, 0, Piece::partial);
  if (contains(line, "note: ") && contains(line, "RUST_BACKTRACE")) return piece.is(Piece::end);
  piece.cause.message = trim(line);
  piece.guessed = true;
  return open->last_kind == Piece::head && open->crash.message.empty() &&
         piece.is(Piece::detail, 0, Piece::open);
}

bool finish(Trace& trace) {
  trace.crash.head_missing = trace.first_index > 0;
  return true;
}

}  // namespace

extern const Format rust{
    .name = "rust",
    .markers = {"panicked at", "tack backtrace:", "rust_begin_unwind", "core::panicking",
                "std::panicking", ".rs:%"},
    .line_start =
        R"(\s\d{1,3}: +(?:0x[0-9a-f]+ - )?[\w<]+(?:::|_| at )|\sat \S+\.rs:\d|stack backtrace:|\snote: )",
    .read = read,
    .finish = finish,
    .patience = 40,
    .stackless = true,
    .unwinder = Unwinder::runtime,
    .language = Language::rust,
};

}  // namespace crashfold::formats
