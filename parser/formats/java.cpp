// Java's exceptions, of which the last cause is the root, and the JVM's hs_err report:
//
//   Exception in thread "main" java.lang.IllegalStateException: no cell
//           at mesh.Grid.refine(Grid.java:88)
//   Caused by: java.lang.NullPointerException
//
//   #  SIGSEGV (0xb) at pc=0x00007f423fc7a1f4, pid=7076, tid=7077
//   Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native code)
//   C  [libmesh.so+0x1921f4]  mesh::Cell::split(int)+0x4
//   j  mesh.Grid.refine(I)V+0

#include <algorithm>

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

constexpr std::string_view kCause = "Caused by";
constexpr std::string_view kProblematic = "Problematic frame";

const Pattern& thrown() {
  static const Pattern pattern(
      R"re((?:Exception in thread "([^"]*)" )?\b((?:[a-z]\w*\.)+[A-Z][\w$]*(?:Exception|Error|Throwable|Failure)[\w$]*|java\.lang\.(?:Exception|Error|Throwable))(?:: *(.*))?$)re");
  return pattern;
}

bool read_frame(std::string_view line, const Trace* open, Piece& piece) {
  // A class loader and a module may stand before the class, and a logger may add the jar.
  static const Pattern frame(
      R"(\bat (?:[\w.@-]*/){0,2}?((?:[\w$]+\.)+(?:[\w$]+/(?:0x)?[0-9a-f]+\.)?[\w$<>-]+(?: [\w$,'-]+)*) ?)"
      R"(\((?:([\w$-]+\.\w+|<\w+>|SourceFile|Unknown Source)(?::(-?\d+))?|Native Method|[\w$-]*:\d+)\)(?: *~?\[.*\])?(?: \{.*\})?[\s"',]*$)");
  static const Pattern cut_frame(R"(^\s*at(?: [\w.$/<>@-]*(?:\([\w.: ]*)?)?$)");
  const Match found = frame.search(line);
  if (!found)
    return open != nullptr && cut_frame.occurs_in(line) && piece.is(Piece::none, 0, Piece::partial);
  piece.content.function = piece.content.name = found[1];
  if (contains(found[2], ".")) set_source(piece.content, found[2], found[3]);
  piece.begins = open != nullptr && !open->frames().empty() && open->strays > 3;
  return piece.is(Piece::frame, found.start);
}

bool read_exception(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern link(R"((Caused by|Suppressed): ([\w.$]+)(?:: *(.*))?)");
  static const Pattern elided(R"(^\s*\.\.\. ?\d+ (?:more|common frames omitted))");
  if (const Match found = link.search(line);
      found && (open != nullptr || contains(found[2], "."))) {
    piece.label = std::string(found[1]) + ' ' + std::string(found[2]);
    piece.cause = {.exception = std::string(found[2]), .message = std::string(found[3])};
    // A suppressed exception's own causes are indented with it.
    if (open != nullptr && open->sections.back().label.starts_with("Supp") && found.start > 1)
      piece.label.insert(0, "Suppressed, ");
    return piece.is(Piece::section, found.start, Piece::open);
  }
  if (open != nullptr && elided.occurs_in(line)) return piece.is(Piece::filler);
  const Match found = thrown().search(line);
  // Before its frames, a message may quote other exceptions.
  if (!found || (open == nullptr ? found[1].empty() : open->frames().empty() && found[1].empty()))
    return false;
  piece.thread = found[1];
  piece.cause = {.exception = std::string(found[2]), .message = std::string(found[3])};
  return piece.is(Piece::head, found[1].empty() ? 0 : found.start, Piece::open);
}

bool read_hs_err(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern head(
      R"(# +(?:(SIG[A-Z]+)|(EXCEPTION_\w+)|(Internal Error \(.*?\))).*, pid=(\d+), tid=)");
  static const Pattern heading(R"((?:# )?(Problematic frame|Native frames|Java frames):)");
  static const Pattern native(
      R"(^\s*(?:# )?[CV] +(?:\[(.+?)\+(0x[0-9a-f]+)\](?: +(.*?)(?:\+(0x[0-9a-f]+))?(?: +\((\S+):(\d+)\))?)?|(0x[0-9a-f]+))$)");
  static const Pattern managed(
      R"(^\s*(?:# )?(?:[jJA] +(?:\d+%? +)?(?:[cC][12] +|jvmci +)?([\w$./<>+]+)\(|v +(~.*?)(?: 0x\w+)?$))");
  if (const Match found = head.search(line)) {
    piece.cause = {.signal = std::string(found[1]),
                   .message = std::string(std::max(found[2], found[3]))};
    piece.pid = parse_number(found[4]);
    return piece.is(Piece::head, found.start);
  }
  if (const Match found = heading.search(line)) {
    piece.label = found[1];
    return piece.is(Piece::section, found.start);
  }
  if (open == nullptr || !contains(open->sections.back().label, " frame")) return false;
  Frame& frame = piece.content;
  if (const Match found = native.search(line)) {
    frame.module = found[1];
    frame.offset = parse_hex(found[2]);
    set_symbol(frame, found[3]);
    set_source(frame, found[5], found[6]);
    frame.address = parse_hex(found[7]);
    if (open->frames().empty()) frame.pc = Pc::adjusted;
    return piece.is(Piece::frame, 0, Piece::open);
  }
  const Match found = managed.search(line);
  if (!found && line.starts_with('#')) return piece.is(Piece::filler);
  frame.function = frame.name = std::max(found[1], found[2]);
  return found && open->strays < 3 && piece.is(Piece::frame, 0, Piece::open);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  for (const auto reader : {read_frame, read_hs_err, read_exception}) {
    if (reader(line, open, piece)) return true;
    piece = {};
  }
  return false;
}

size_t read_preamble(std::span<const std::string_view> lines, Cause& cause) {
  if (contains(lines.back(), "java.lang.Thread.State")) {
    cause.fault = kWarning;
    return 1;
  }
  for (size_t i = lines.size(); i-- > 0;) {
    if (const Match found = thrown().search(lines[i])) {
      cause = {.exception = std::string(found[2]), .message = std::string(found[3])};
      return lines.size() - i;
    }
  }
  // A class of any name can be thrown.
  static const Pattern any_class(R"(^\s*((?:[a-z]\w*\.){2,}[A-Z][\w$]*)(?:: (.*))?$)");
  const Match found = any_class.search(lines.back());
  cause.exception = found[1];
  cause.message = found[2];
  return found ? 1 : 0;
}

bool finish(Trace& trace) {
  std::vector<Section>& sections = trace.sections;
  if (sections.size() > 1 && sections[0].label == kProblematic && !sections[1].frames.empty()) {
    sections.erase(sections.begin());
  }
  for (Section& section : sections) {
    if (section.label.starts_with("Suppressed")) section.role = StackRole::other;
    if (contains(section.label, " frame")) section.role = StackRole::caller;
  }
  const auto root = std::find_if(sections.rbegin(), sections.rend(), [](const Section& section) {
    return section.label.starts_with(kCause) && !section.frames.empty();
  });
  if (root != sections.rend()) {
    if (sections[0].label.empty()) sections[0].label = trace.crash.exception;
    root->crashing = true;
    trace.crash.exception = root->cause.exception;
    trace.crash.message = root->cause.message;
  }
  trace.crash.head_missing = trace.crash.exception.empty() && sections[0].label.empty();
  const bool is_dump_stack = trace.crash.message == "Stack trace";
  return !is_dump_stack && (!trace.crash.head_missing || trace.frames().size() > 1);
}

}  // namespace

extern const Format java{
    .name = "java",
    .markers = {".java:%", ".java)", ".scala:%", ".kt:%", ".groovy:%", ".clj:%", "(Native Method)",
                "(Unknown Source", "(SourceFile:", "Exception in thread \"",
                "Caused by: ", ", tid=", "Problematic frame", "Native frames:"},
    .line_start = R"(\sat (?:[\w.]+/)?[\w$]+\.[\w$.<>/]+\(|\sCaused by: |\s\.\.\. \d+ more)",
    .line_end = R"(\.(?:java|scala|kt):\d+\)(?: ~?\[\S*\])?)",
    .read = read,
    .read_preamble = read_preamble,
    .finish = finish,
    .patience = 120,  // hs_err describes the machine between its heading and its frames.
    .stackless = true,
    .unwinder = Unwinder::runtime,
    .language = Language::java,
    .other_stacks = StackRole::cause,
};

}  // namespace crashfold::formats
