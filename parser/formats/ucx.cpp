// UCX, and MXM before it:
//
//   [node07:4242:0:4242] Caught signal 11 (Segmentation fault: address not mapped to object at …)
//   ==== backtrace (tid:   4242) ====
//    0  /lib/libucs.so.0(ucs_handle_error+0x2dc) [0x7fb422506e9c]
//    1 0x0000000000060d93 refine()  /src/grid.cpp:88              (if built with BFD)
//   =================================
//
// A dying job prints these by the thousand, so the common lines are read without patterns.

#include <algorithm>

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "parser/interrupted.h"
#include "parser/signals.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

constexpr size_t npos = std::string_view::npos;

/// Reads the `[host:pid:thread:tid]` that ends `text`. Returns its column, or the text's end.
size_t read_label(std::string_view text, Piece& piece) {
  const std::string_view label = trim_right(text);
  const size_t open = label.rfind('[');
  if (open == npos || !label.ends_with(']')) return text.size();
  const auto fields = split(label.substr(open + 1, label.size() - open - 2), ':');
  // Two characters before the first colon are an hour, not a host.
  const bool is_time = fields[0].size() <= 2 && parse_number(fields[0]);
  if (fields.size() < 3 || fields.size() > 4 || is_time) return text.size();
  piece.pid = parse_number(trim(fields[1]));
  if (!piece.pid) return text.size();
  piece.host = fields[0];
  if (fields.size() == 4) piece.tid = parse_number(trim(fields[3]));
  return open;
}

bool read_signal(std::string_view line, Piece& piece) {
  const size_t at = line.find("Caught signal ");
  if (at == npos) return false;
  const size_t column = read_label(line.substr(0, at), piece);
  std::string_view rest = line.substr(at + 14);
  const auto number = parse_number(rest.substr(0, rest.find(' ')));
  if (!number || (!piece.pid && !contains(rest, " ("))) return false;
  piece.cause.signal = signal_name(*number);

  rest.remove_prefix(std::min(rest.find('('), rest.size()));
  int depth = 0;
  const auto close =
      std::ranges::find_if(rest, [&](char c) { return (depth += (c == '(') - (c == ')')) == 0; });
  std::string_view reason = rest.empty() ? rest : std::string_view(rest.begin() + 1, close);
  if (const size_t colon = reason.find(": "); colon != npos) reason.remove_prefix(colon + 2);
  piece.cause.message = reason;
  if (const size_t address = reason.rfind("at address "); address != npos) {
    const std::string_view digits = reason.substr(address + 11);
    piece.cause.fault_address = digits == "(nil)" ? 0 : parse_hex(digits);
  }
  return piece.is(Piece::head, column, close == rest.end() ? Piece::partial : Piece::closed);
}

/// A transport's fatal error has no word to say so. It lacks the "UCX" of an ordinary log line.
bool read_fatal_error(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern error(R"((\[[^\[\]]+\]) +(\S+):(\d+) +(\S.*))");
  static const Pattern announced("^(?:Assertion `|Fatal: |Bug: )");
  const Match found = error.search(line);
  if (!found || read_label(found[1], piece) != 0) return false;
  if (!announced.occurs_in(found[4])) {
    if (!piece.tid || found[4].starts_with("UCX ")) return false;
    // Each further line of a message has the label and position again.
    const bool goes_on = open != nullptr && open->crash.event.pid == piece.pid &&
                         open->crash.message_file == found[2] && !open->has_frames();
    if (goes_on || contains(found[4], " wqe[")) return piece.is(Piece::filler, found.start);
  }
  piece.cause = {.message = std::string(found[4]),
                 .message_file = std::string(found[2]),
                 .message_line = parse_number<std::uint32_t>(found[3]).value_or(0)};
  const bool is_cut = found[4].starts_with("Assertion `") && !contains(found[4], "' failed");
  return piece.is(Piece::head, found.start, is_cut ? Piece::partial : Piece::open);
}

bool read_rule(std::string_view line, const Trace* open, Piece& piece) {
  if (const size_t at = line.find("==== backtrace"); at != npos) {
    if (const size_t tid = line.find("tid:", at); tid != npos) {
      const std::string_view digits = line.substr(tid + 4);
      piece.tid = parse_number(trim(digits.substr(0, digits.find(')'))));
    }
    return piece.is(Piece::header, at);
  }
  const size_t at = line.find("===================");
  return at != npos && open != nullptr && open->has_frames() && piece.is(Piece::end, at);
}

bool read_frame(std::string_view line, const Trace* open, Piece& piece) {
  const auto start = read_glibc_frame(line, piece.content);
  if (!start) return false;
  const std::string_view before = trim_right(line.substr(0, *start));
  const size_t column = before.find_last_of(" \t") + 1;
  piece.index = parse_number<int>(before.substr(column));
  if (!piece.index || *piece.index < 0 || *piece.index > 99999) return false;
  // With no header, a number before glibc's frame may be anyone's.
  const bool is_plainly_ucx =
      *start - before.size() == 2 || contains(piece.content.module, "libucs");
  return (open != nullptr || is_plainly_ucx) && piece.is(Piece::frame, column == 1 ? 0 : column);
}

bool read_bfd_frame(std::string_view line, Piece& piece) {
  static const Pattern frame(
      R"((?:^|\s)(\d{1,3}) +(0x[0-9a-f]{16}) +(.*?)\(\)(?:\s*(?:(\S*|/.*):(\d+))(\s.*)?)?$)");
  const Match found = frame.search(line);
  if (!found) return false;
  piece.index = parse_number<int>(found[1]);
  piece.content.offset = parse_hex(found[2]);
  piece.content.pc = Pc::adjusted;
  set_symbol(piece.content, found[3]);
  set_source(piece.content, found[4], found[5]);
  return piece.is(Piece::frame, found.start, found[5].empty() ? Piece::partial : Piece::open);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern cut_frame(R"(^\s*\d{1,2}(?: +\S.*)?$)");
  if (read_frame(line, open, piece)) return true;
  piece.content = {};
  piece.index.reset();
  if (read_rule(line, open, piece) || read_signal(line, piece) ||
      read_fatal_error(line, open, piece) || read_bfd_frame(line, piece)) {
    return true;
  }
  piece.guessed = parse_number(trim(line)).has_value();
  return open != nullptr && cut_frame.occurs_in(line) && piece.is(Piece::none, 0, Piece::partial);
}

/// The handler is `ucs_handle_error` and two static functions. The trampoline follows, unless UCX
/// took it for its own and left it out. A crash in libucs itself looks just like the handler.
bool finish(Trace& trace) {
  std::vector<Frame>& frames = trace.sections.back().frames;
  if (trace.crash.signal.empty() && trace.has_head) return true;
  size_t depth = 0;
  const auto skip = [&](size_t most, auto is_handler) {
    for (; most > 0 && depth < frames.size() && is_handler(frames[depth]); --most) ++depth;
  };
  skip(4, [](const Frame& frame) {
    return frame.symbol.ends_with("_handle_error") || frame.symbol.ends_with("_signal_handler") ||
           frame.symbol.starts_with("ucs_debug_");
  });
  const size_t named = depth;
  skip(named > 1 ? 0 : 2, [](const Frame& frame) {
    return frame.symbol.empty() && file_name(frame.module).starts_with("libucs");
  });
  if (depth == frames.size() || trace.crash.head_missing) return true;
  if (may_be_trampoline(frames[depth]) && !(frames[depth].address == Address{0})) {
    mark_trampoline(frames, depth);
  } else if (depth > 0) {
    frames[depth].pc = Pc::interrupted;
  }
  return true;
}

}  // namespace

extern const Format ucx{
    .name = "ucx",
    .markers = {"Caught signal ", "==== backtrace", "Assertion `", " Fatal: ", " Bug: ", "[0x^^",
                "% 0x0000", "mlx5_log.c:", "verbs_iface.c:"},
    .line_start = R"(\[[\w.-]+:\d+ *:\d+(?::\d+)?\] |==== backtrace|\s\d\d? 0x0000[0-9a-f]{12} )"
                  R"(|={19,})",
    .line_end = R"(\[0x[0-9a-f]+\]|==== backtrace (?:\(tid: *\d+\) )?====|={19,})",
    .read = read,
    .finish = finish,
    .has_end_marker = true,
    .line_by_line = true,
    .stackless = true,
    .dynamic_symbols = true,
};

}  // namespace crashfold::formats
