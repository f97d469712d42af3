// JavaScript in Firefox, and in Safari:
//
//   TypeError: grid is undefined
//   refine@resource://app/grid.sys.mjs:88:17
//   async*run/<@https://example.org/main.js:12:3
//
// Firefox's console copies a frame as `    refine https://example.org/grid.js:88`.

#include <algorithm>

#include "parser/format.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

const Pattern& thrown() {
  static const Pattern pattern(R"(\b((?:[A-Z]\w*)?(?:Error|Exception)): +(?:Error: )*(.*))");
  return pattern;
}

/// Frames with no line to give: WebAssembly, and Safari's built-in functions.
bool read_lineless_frame(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern wasm(R"(^\s*([^@]*)@(\S.*):wasm-function\[(\d+)\]:0x[0-9a-f]+$)");
  static const Pattern native(R"(^\s*(?:[\w$ ]*@)?\[native code\]$|^\s*\(Async: [^()]*\)$)");
  if (const Match found = wasm.search(line)) {
    // What stands before the name may be a prefix that isn't known yet.
    const std::string_view head = found[1];
    const size_t start = head.substr(0, head.find_first_of("(<")).find_last_of(" *") + 1;
    piece.content.name = head.substr(start);
    if (piece.content.name.empty()) piece.content.name.append("function ").append(found[3]);
    piece.content.function = piece.content.name;
    piece.content.file = found[2];
    return piece.is(Piece::frame, head.data() + start - line.data());
  }
  return open != nullptr && native.occurs_in(line) && piece.is(Piece::filler);
}

/// Frames with no `@`: the console's, and Safari's anonymous functions.
bool read_plain_frame(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern console(
      R"((?:^|\s)\s\s([\w$.#/<>]+) ([a-z-]+://\S+\.(?:m?js|jsm|[jt]sx?|html)(?:\?\S*)?):(\d+)$)");
  static const Pattern anonymous(R"(^\s*()([a-z-]+://\S+/\S+):(\d+):\d+$)");
  Match found = console.search(line);
  if (!found && open != nullptr) found = anonymous.search(line);
  if (!found || found[1] == "at") return false;
  if (found[1] != "<anonymous>") piece.content.function = piece.content.name = found[1];
  piece.content.file = found[2];
  piece.content.line = parse_number<std::uint32_t>(found[3]).value_or(0);
  return piece.is(Piece::frame, found.start, Piece::open);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  // An asynchronous call's cause comes before a star. A name may hold a quoted property.
  static const Pattern frame(
      R"re((?:((?:JSActor |promise |[\w.]+ (?:handler|callback))?[\w.]*)\*)?)re"
      R"re(((?:[gs]et |async |global |module |eval )?(?:[\w$.#/<>-]|\["[^"]*"\]|\[[\w.]+\])*)@)re"
      R"re(((?:[a-z-]+:|/|self-hosted|debugger eval code|[\w./-]+\.m?js\b)\S*?(?: -> \S+?| line \d+ > \w+)*))re"
      R"re(:(\d+)(?::\d+)?[\s"',)\]]*$)re");
  static const Pattern cut_frame(R"(^\s*[\w$.#/<*-]*@[a-z-]+://\S*$)");
  const Match found = frame.search(line);
  if (!found) {
    piece.guessed = open != nullptr && thrown().occurs_in(line);
    if (piece.guessed) return piece.is(Piece::boundary);
    return read_lineless_frame(line, open, piece) || read_plain_frame(line, open, piece) ||
           (cut_frame.occurs_in(line) && piece.is(Piece::none, 0, Piece::partial));
  }
  // user@host:port has the same shape, but neither a scheme nor a path.
  if (open == nullptr && !contains(found[3], "/") && !found[3].ends_with("js")) return false;
  std::string_view url = found[3];
  if (const size_t arrow = url.rfind(" -> "); arrow != std::string_view::npos) {
    url.remove_prefix(arrow + 4);
  }
  piece.content.function = piece.content.name = found[2];
  piece.content.file = url;
  piece.content.line = parse_number<std::uint32_t>(found[4]).value_or(0);
  return piece.is(Piece::frame, found.start, Piece::open);
}

size_t read_preamble(std::span<const std::string_view> lines, Cause& cause) {
  lines = lines.last(std::min<size_t>(lines.size(), 4));
  for (size_t i = lines.size(); i-- > 0;) {
    if (const Match found = thrown().search(lines[i])) {
      cause.exception = found[1];
      cause.message = found[2];
      return lines.size() - i;
    }
  }
  return 0;
}

bool finish(Trace& trace) {
  trace.crash.head_missing = trace.crash.exception.empty();
  return trace.frames().size() > 1 || !trace.crash.head_missing;
}

}  // namespace

extern const Format spidermonkey{
    .name = "spidermonkey",
    .markers = {"@resource:", "@chrome:", "@http", "@file:", "@moz-", "@webpack", "@blob:", "@jar:",
                "@self-hosted", "@debugger", ".js:%", "mjs:%", "cjs:%", ".jsm:%"},
    .line_start = R"(\s\w*Error: )",
    .line_end = R"(@\S+:\d+:\d+\s)",
    .read = read,
    .read_preamble = read_preamble,
    .finish = finish,
    .patience = 1,
    .unwinder = Unwinder::runtime,
    .language = Language::javascript,
    .other_stacks = StackRole::cause,
};

}  // namespace crashfold::formats
