// JavaScript in Node.js, Deno and Chromium, and the native stack of Node's fatal errors:
//
//   TypeError: Cannot read properties of undefined (reading 'split')
//       at Grid.refine (/src/grid.js:88:17)
//       at async file:///src/main.js:12:3
//
//   FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory
//    1: 0xb7a940 node::Abort() [node]

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

const Pattern& thrown() {
  static const Pattern pattern(R"(\b((?:[A-Z]\w*)?(?:Error|Exception))(?: \[\w+\])?(?:: *(.*))?$)");
  return pattern;
}

bool read_frame(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern frame(
      R"(\bat (?:async )?(?:(?:new )?([^()]+?)(?: \[as [^\]]+\])? \((?:eval at .*, )?(?:(.+?):(\d+):\d+|(<anonymous>|native|index \d+))\))"
      R"(|([^\s()]+|(?:/|[A-Z]:\\)[^:]+):(\d+):\d+)(?: \{|[\s"',]*)$)");
  static const Pattern cut_frame(R"(^\s*at(?: [^()]*(?:\([^()]*)?)?$)");
  static const Pattern wasm(R"(^\s*at (?:(.+) \()?\S*wasm-function\[\d+\]:0x[0-9a-f]+\)?$)");
  if (const Match found = contains(line, "wasm-") ? wasm.search(line) : Match()) {
    piece.content.function = piece.content.name = found[1];
    return piece.is(Piece::frame);
  }
  const Match found = frame.search(line);
  if (!found)
    return (open != nullptr || line.starts_with("    at ")) && cut_frame.occurs_in(line) &&
           piece.is(Piece::none, 0, Piece::partial);
  // Rust's positions look the same, and "at" is also a word.
  const std::string_view before = line.substr(0, found.start);
  if (found[5].ends_with(".rs") ||
      (found[1].empty() && !before.empty() &&
       is_word(trim_right(before).empty() ? ' ' : trim_right(before).back()))) {
    return false;
  }
  piece.content.function = piece.content.name = found[1];
  set_source(piece.content, std::max(found[2], found[5]), std::max(found[3], found[6]));
  return piece.is(Piece::frame, found.start, found[1].empty() ? Piece::open : Piece::closed);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern native(
      R"((?:^|\s)(\d{1,3}): (0x[0-9a-f]+) (?:(.*?) ?\[([^\[\]]+)\])?$|^\s*(\d{1,3}): (0x[0-9a-f]+)$)");
  static const Pattern cause(R"(^\s*(?:\[cause\]|Caused by|cause): )");
  if (read_frame(line, open, piece)) return true;
  piece = {};
  if (const Match found = native.search(line);
      found && (open != nullptr || contains(found[3], "node::") || contains(found[4], "node"))) {
    piece.index = parse_number<int>(std::max(found[1], found[5])).value_or(1) - 1;
    piece.content.address = parse_hex(std::max(found[2], found[6]));
    set_symbol(piece.content, found[3]);
    piece.content.module = found[4];
    return piece.is(Piece::frame, trim(line.substr(0, found.start)).empty() ? 0 : found.start);
  }
  const Match found = thrown().search(line);
  if (!found || open == nullptr || open->frames().empty()) return false;
  piece.cause = {.exception = std::string(found[1]), .message = std::string(found[2])};
  piece.label = "Caused by " + piece.cause.exception;
  return piece.is(cause.occurs_in(line) ? Piece::section : Piece::head, 0, Piece::open);
}

size_t read_preamble(std::span<const std::string_view> lines, Cause& cause) {
  static const Pattern benign(
      R"((?:\(node:\d+\) (?:\[\w+\] )?\w*|^)Warning: |(?:^|\s)Trace(?::|$))");
  static const Pattern fatal(R"(FATAL ERROR: (.*))");
  for (size_t i = lines.size(); i-- > 0;) {
    if (const Match found = thrown().search(lines[i])) {
      cause = {.exception = std::string(found[1]), .message = std::string(found[2])};
    } else if (const Match words = fatal.search(lines[i])) {
      cause = {.fault = "fatal error", .message = std::string(words[1])};
    } else if (benign.occurs_in(lines[i]) && i + 1 == lines.size()) {
      cause.fault = kWarning;
    } else {
      continue;
    }
    return lines.size() - i;
  }
  return 0;
}

bool finish(Trace& trace) {
  trace.crash.head_missing = trace.crash.exception.empty() && trace.crash.fault.empty();
  return !trace.crash.head_missing || trace.frames().size() > 1;
}

}  // namespace

extern const Format v8{
    .name = "v8",
    .markers = {"    at ", ".js:%", "mjs:%", "cjs:%", ".jsm:%", ".ts:%", ".tsx:%", ".jsx:%",
                "(node:", "(<anonymous>", "%: 0x"},
    .line_start = R"(\sat (?:async |new )?(?:[\w$.<>]+ (?:\[as \w+\] )?\(|\S+:\d+:\d+))",
    .line_end = R"(:\d+:\d+\) )",
    .read = read,
    .read_preamble = read_preamble,
    .finish = finish,
    .patience = 2,
    .unwinder = Unwinder::runtime,
    .language = Language::javascript,
    .other_stacks = StackRole::cause,
};

}  // namespace crashfold::formats
