// dmlc-core, under MXNet, XGBoost, DGL, Treelite and TVM:
//
//   [10:41:01] src/grid.cc:88: Check failed: level < depth (9 vs. 8) : too deep
//   Stack trace:
//     [bt] (0) /lib/libmesh.so(dmlc::LogMessageFatal::~LogMessageFatal()+0x79) [0x559c0d03d9a9]
//
// TVM has its own frames, which it turns around inside a Python traceback:
//
//     0: tvm::runtime::Module::LoadFromFile(tvm::runtime::String const&)
//           at /src/module.cc:88

#include <algorithm>

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "parser/signals.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool read_bt_frame(std::string_view line, Piece& piece) {
  static const Pattern number(R"(\[bt\](?::? ?[(#](\d{1,4})\)?|$) *)");
  const Match found = number.search(line);
  if (!found) return false;
  piece.index = parse_number<int>(found[1]);
  // MXNet 1.x prints them outermost first inside a Python traceback.
  piece.counts_down = true;
  if (piece.index && read_native_frame(line.substr(found.end), piece.content)) {
    return piece.is(Piece::frame, found.start, line.ends_with(']') ? Piece::closed : Piece::open);
  }
  return piece.is(Piece::none, found.start, Piece::partial);
}

bool read_tvm_frame(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern frame(R"((?:^|\s)(\d{1,3}): ([\w(<{~][^\n]*)$)");
  static const Pattern function(
      R"(^(?:[\w.$@]+|[^ ]*[(<].*|[\w:<>*& ]+ \S*(?:::|[(<]).*|\w+::\S+|operator.*)$)");
  static const Pattern tvm_name(R"(tvm::|\bTVM[A-Z]|_ZNK?3tvm)");
  Match found = frame.search(line);
  // Behind srun's label, the frame's number is the last of several.
  for (Match inner; found && (inner = frame.search(line, found[1].data() - line.data() + 1)) &&
                    trim(line.substr(0, inner.start)).ends_with(':');) {
    found = inner;
  }
  if (!found || !function.occurs_in(found[2])) return false;
  piece.index = parse_number<int>(found[1]);
  const bool is_next =
      open != nullptr && (!open->last_index ? open->is_announced && open->strays == 0
                                            : std::abs(*open->last_index - *piece.index) == 1);
  if (!is_next && !tvm_name.occurs_in(found[2])) return false;
  piece.counts_down = true;
  if (found[2].starts_with("0x")) {
    piece.content.address = parse_hex(found[2]);
  } else {
    set_symbol(piece.content, found[2]);
  }
  const bool is_cut = std::ranges::count(found[2], '(') > std::ranges::count(found[2], ')');
  return piece.is(Piece::frame, trim(line.substr(0, found.start)).empty() ? 0 : found.start,
                  is_cut ? Piece::partial : Piece::open);
}

/// What follows TVM's frames: a frame's position, then the error's position, type and text.
bool read_tvm_tail(std::string_view line, const Trace& open, Piece& piece) {
  static const Pattern location(R"(^\s*at (\S+):(\d+)$)");
  static const Pattern cut_location(R"(^\s*at(?: [./]\S*)?$)");
  static const Pattern raised(R"re(^\s*File "(.+\.(?:cc|cpp|cu|h|hpp|mm))", line (\d+)$)re");
  static const Pattern banner(
      R"(^-{3,}$|^An error occurred during|^For more information, please|errors\.html$)");
  static const Pattern error(R"(^\s*(?:([\w.]*Error):\s*(.*)|(Check failed: .*))$)");
  if (const Match found = location.search(line)) {
    set_source(piece.content, found[1], found[2]);
    return piece.is(Piece::location, 0, Piece::open);
  }
  if (cut_location.occurs_in(line)) return piece.is(Piece::none, 0, Piece::partial);
  if (open.last_index != 0 || open.strays > 0 || !open.crash.message.empty()) return false;
  if (const Match found = raised.search(line)) {
    piece.cause.message_file = found[1];
    piece.cause.message_line = parse_number<std::uint32_t>(found[2]).value_or(0);
    return piece.is(Piece::detail);
  }
  if (banner.occurs_in(trim(line))) return piece.is(Piece::filler);
  const Match found = error.search(line);
  piece.cause.exception = found[1];
  piece.cause.message = std::max(found[2], found[3]);
  return found && open.first_index != 0 && piece.is(Piece::detail, 0, Piece::open);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern header(R"(Stack trace(?: returned \d+ entries)?:$)");
  if (read_bt_frame(line, piece)) return true;
  if (const Match found = header.search(line)) return piece.is(Piece::header, found.start);
  if (read_tvm_frame(line, open, piece)) return true;
  piece = {};
  return open != nullptr && read_tvm_tail(line, *open, piece);
}

size_t read_preamble(std::span<const std::string_view> lines, Cause& cause) {
  static const Pattern logged(R"(^.*\[\d\d:\d\d:\d\d\] (?:: )?(\S+):(\d+): *(.*))");
  static const Pattern caught(R"(Segmentation fault: \d+|Fatal Error: [A-Z]|got signal \d+)");
  // An error with no time and position must not take those of an ordinary log line above it.
  static const Pattern unlogged(R"((?:(?:XGBoost|MXNet|DGL|TVM|Treelite)Error|what\(\)): +(.+))");
  const auto read_text = [&](std::string_view first, size_t at) {
    cause.message = first;
    for (const std::string_view more : lines.subspan(at + 1)) {
      cause.message.append(cause.message.empty() ? "" : "\n").append(more);
    }
  };
  for (size_t i = lines.size(); i-- > 0;) {
    if (lines.size() - i <= 2 && caught.occurs_in(lines[i])) {
      cause.signal = signal_in(lines[i]);
    } else if (const Match found = logged.search(lines[i])) {
      cause.message_file = found[1];
      cause.message_line = parse_number<std::uint32_t>(found[2]).value_or(0);
      read_text(found[3], i);
    } else if (const Match error = unlogged.search(lines[i])) {
      if (error[1].starts_with("Traceback")) return 0;  // Its message follows the frames.
      read_text(error[1], i);
    } else {
      continue;
    }
    return lines.size() - i;
  }
  return 0;
}

bool finish(Trace& trace) {
  if (trace.first_index > trace.last_index) std::ranges::reverse(trace.sections.back().frames);
  // One numbered line that mentions TVM is as likely a list's.
  return trace.is_announced || trace.frames().size() > 1 || trace.frames()[0].address;
}

}  // namespace

extern const Format dmlc{
    .name = "dmlc",
    .markers = {"[bt] ", "[bt]:", "Stack trace", ": tvm::", ": TVM", " tvm::", "_ZN3tvm",
                "c\", line", "p\", line", ".cu\", line", ".h\", line"},
    .line_start = R"(\[bt\]|Stack trace(?: returned \d+ entries)?:| {2}\d\d?: [a-zA-Z_])"
                  R"(|\s\d\d?: (?:tvm::|TVM[A-Z]|_ZNK?3tvm)|\sat /\S+:\d+\b)"
                  R"re(|File "[^"]+\.(?:cc|cpp|cu|h|hpp|mm)", line \d+\s)re",
    .line_end = R"(\[0x[0-9a-f]+\]|Stack trace(?: returned \d+ entries)?:)"
                R"re(|\.(?:cc|cpp|cu|h|hpp|mm)", line \d+\b)re",
    .read = read,
    .read_preamble = read_preamble,
    .finish = finish,
    .patience = 40,
    .other_stacks = StackRole::cause,
    .thrown = "dmlc::Error",
    .dynamic_symbols = true,
};

}  // namespace crashfold::formats
