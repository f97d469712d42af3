// JavaScript in Firefox, and in Safari:
//
//   TypeError: grid is undefined
//   refine@resource://app/grid.sys.mjs:88:17
//   async*run/<@https://example.org/main.js:12:3

#include "parser/format.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool read(std::string_view line, const Trace* open, Piece& piece) {
  // An asynchronous call's cause comes before a star. A name may hold a quoted property.
  static const Pattern frame(
      R"re((?:((?:JSActor |promise |[\w.]+ (?:handler|callback))?[\w.]*)\*)?)re"
      R"re(((?:[gs]et |async )?(?:[\w$.#/<>-]|\["[^"]*"\]|\[[\w.]+\])*)@)re"
      R"re(((?:[a-z-]+:|/|self-hosted|debugger eval code)\S*?(?: -> \S+?| line \d+ > \w+)*))re"
      R"re(:(\d+)(?::\d+)?[\s"',)\]]*$)re");
  static const Pattern cut_frame(R"(^\s*[\w$.#/<*-]*@[a-z-]+://\S*$)");
  const Match found = frame.search(line);
  if (!found) return cut_frame.occurs_in(line) && piece.is(Piece::none, 0, Piece::partial);
  // user@host:port has the same shape, but neither a scheme nor a path.
  if (open == nullptr && !contains(found[3], "/")) return false;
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
  static const Pattern error(R"(\b((?:[A-Z]\w*)?(?:Error|Exception)): +(?:Error: )*(.*))");
  for (size_t i = lines.size(); i-- > 0 && lines.size() - i <= 4;) {
    if (const Match found = error.search(lines[i])) {
      cause.exception = found[1];
      cause.message = found[2];
      return lines.size() - i;
    }
  }
  return 0;
}

bool finish(Trace& trace) { return trace.frames().size() > 1 || !trace.crash.exception.empty(); }

}  // namespace

extern const Format spidermonkey{
    .name = "spidermonkey",
    .markers = {"@resource:", "@chrome:", "@http", "@file:", "@moz-", "@webpack",
                "@blob:", "@jar:", "@self-hosted", "@debugger", "js:%"},
    .line_end = R"(@\S+:\d+:\d+\s)",
    .read = read,
    .read_preamble = read_preamble,
    .finish = finish,
    .patience = 0,
};

}  // namespace crashfold::formats
