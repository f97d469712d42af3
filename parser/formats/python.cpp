// Python's tracebacks, outermost first, and faulthandler's, innermost first:
//
//   Traceback (most recent call last):              Fatal Python error: Segmentation fault
//     File "solve.py", line 8, in <module>
//       refine(grid)                                Current thread 0x7f… (most recent call first):
//   KeyError: 'cell'                                  File "solve.py", line 8 in <module>
//
// Of chained exceptions, the first is the root cause. python_tools.cpp reads pytest's and
// IPython's.

#include <algorithm>

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "parser/formats/python_tools.h"
#include "parser/signals.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool has_raised(const Trace& trace) { return !trace.sections.back().cause.exception.empty(); }

bool read_frame(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern frame(
      R"re(File "(.+?)", line (\d+|\?\?\?)(?:,? in (<[\w ]+>|[^\s"'`\\]+)|$))re");
  static const Pattern nameless(R"re(File "(.+?)", line (\d+), in$)re");
  static const Pattern cut_frame(
      R"re(^\s*File(?: "[^"]*(?:",?(?: line(?: \d+,?(?: in)?)?)?)?)?$)re");
  const Match found = frame.search(line);
  // A web page takes `<module>` for a tag, and hides it.
  if (const Match bare = found ? Match() : nameless.search(line)) {
    piece.content.function = piece.content.name = "<module>";
    set_source(piece.content, bare[1], bare[2]);
    piece.begins = open != nullptr && has_raised(*open);
    return piece.is(Piece::frame, bare.start, Piece::partial);
  }
  // A syntax error's position names no function, and is no call.
  if (!found || found[3].empty()) {
    if (open == nullptr || !cut_frame.occurs_in(line)) return false;
    return piece.is(found ? Piece::filler : Piece::none, 0, Piece::partial);
  }
  // TVM adds native frames, whose names may have blanks.
  const bool is_native = found[1] == "<unknown>" || is_native_source(found[1]);
  is_native ? set_symbol(piece.content, line.substr(found[3].data() - line.data()))
            : void(piece.content.function = piece.content.name = found[3]);
  set_source(piece.content, found[1], found[2]);
  piece.begins = open != nullptr && (has_raised(*open) || open->strays > 12);
  // Only a comma tells faulthandler's frames, and their order, from a traceback's.
  piece.restarts = open == nullptr && !contains(found[0], ", in ");
  if (piece.restarts) piece.label = "Thread";
  // Its source line follows it where text was flattened, but so might anything.
  piece.guessed = open != nullptr && !piece.begins && found.end < line.size() && !is_native;
  return piece.is(Piece::frame, found.start, Piece::open);
}

bool read_exception(std::string_view line, const Trace& open, Piece& piece) {
  static const Pattern exception(R"(^\s*([\w.<>]+)(?::(?: +(.*))?)?$)");
  const bool is_below_box = open.carried == kBelowBox;
  static const Pattern surely(
      R"((?:Error|Exception|Exit|Interrupt|Warning|Timeout|Iteration|Failure|Group)$)");
  static const Pattern perhaps(R"(^(?:[a-z_]\w*\.)+\w+$|^(?:[A-Z][a-z]+){2,}$)");
  const Match found = exception.search(line);
  const bool is_faulthandler = !open.sections.back().label.empty();
  if (!found || open.frames().empty() || has_raised(open) || is_faulthandler || open.strays > 12)
    return false;
  const bool is_outdented = line.size() - trim_left(line).size() < open.frame_indent;
  const bool is_sure =
      surely.occurs_in(found[1]) && (is_outdented || contains(line, ":") || open.frame_indent == 0);
  // Where indents were lost, the frame's source line is other text.
  const bool is_in_place = is_outdented
                               ? open.strays == 0
                               : open.frame_indent == 0 && open.strays <= 1 && !found[2].empty();
  if (!is_sure && !is_below_box && !(is_in_place && perhaps.occurs_in(found[1]))) return false;
  piece.cause.exception = found[1];
  // MXNet and TVM put their own traceback where the message should be.
  if (!found[2].starts_with("Traceback (most")) piece.cause.message = found[2];
  piece.guessed = !contains(line, "Traceback (most");
  return piece.is(Piece::detail, 0, Piece::open);
}

/// Nothing marks a message's end, but a line that a tab indents right below it is part of it.
bool read_more_of_message(std::string_view line, const Trace& open, Piece& piece) {
  if (!has_raised(open) || open.strays > 0 || !line.starts_with('\t')) return false;
  const std::string_view words = trim(line);
  if (words.starts_with("at ")) return false;  // A JVM's frame.
  piece = {.guessed = true, .cause = {.message = std::string(words)}};
  return piece.is(Piece::filler);
}

bool read_heading(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern traceback(
      R"((Original |\+ Exception Group )?Traceback \(most recent call last\):?$)");
  static const Pattern chain(
      R"(During handling of the above|The above exception was the direct|\+-[-+]+ \d+ -+$)");
  static const Pattern fatal(
      R"((?:Fatal Python error|Windows fatal exception): (.*)|(Timeout) \(\d+:\d\d:[\d.]+\)!)");
  static const Pattern thread(
      R"(((Current thread|Thread) 0x[0-9a-f]+(?: \[.*\])?|Stack) \(most recent call first\):)");
  static const Pattern worker(R"(-- Process (\d+) terminated with the following error:)");
  static const Pattern summary(R"(\btraceback : $)");
  // torch.multiprocessing gives its worker's traceback as its own exception's message.
  if (const Match found = open != nullptr && has_raised(*open) ? worker.search(line) : Match()) {
    piece.ranks = found[1];
    piece.crashing = true;
    return piece.is(Piece::section, found.start);
  }
  if (const Match found = traceback.search(line)) {
    // torchrun repeats a worker's traceback in its summary.
    if (const Match label = summary.search(line.substr(0, found.start))) {
      piece.is_retold = true;
      return piece.is(Piece::head, trim(line.substr(0, label.start)).empty() ? 0 : label.start);
    }
    const bool is_chained = open != nullptr && open->sections.size() > 1 && open->frames().empty();
    // A worker process's own traceback, inside the exception that reports it.
    const bool is_inner = open != nullptr && has_raised(*open) && found[1].starts_with('O');
    piece.crashing = is_inner;
    const size_t column =
        contains(line, "     Traceback") ? 0 : found.start;  // IPython's has the type.
    return piece.is(is_chained ? Piece::filler : is_inner ? Piece::section : Piece::head, column);
  }
  if (const Match found = fatal.search(line)) {
    piece.cause = {.signal = signal_in(found[1]),
                   .fault = found[2].empty() ? "" : "hang",
                   .message = std::string(found[1])};
    return piece.is(Piece::head, found.start, Piece::open);
  }
  if (const Match found = thread.search(line)) {
    piece.label = found[1];
    piece.crashing = found[2] != "Thread";
    piece.begins = open != nullptr && open->has_frames() && open->sections[0].label.empty();
    return piece.is(Piece::section, found.start);
  }
  const Match found = chain.search(line);
  piece.crashing = found[0].starts_with("+-+");  // A group's first member says more than the group.
  return found && open != nullptr && piece.is(Piece::section, found.start);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  if (read_rich(line, open, piece)) return true;
  if (open != nullptr && read_exception(line, *open, piece)) return true;
  if (read_frame(line, open, piece) || read_heading(line, open, piece)) return true;
  piece = {};
  if (read_pytest(line, open, piece) || (open != nullptr && read_ipython(line, *open, piece)))
    return true;
  if (open != nullptr && read_more_of_message(line, *open, piece)) return true;
  piece = {.guessed = true};
  const bool is_source = open != nullptr && !open->frames().empty() && !has_raised(*open) &&
                         open->strays == 0 &&
                         line.size() - trim_left(line).size() > open->frame_indent;
  if (is_source && open->last_kind == Piece::frame)
    piece.content.statement = trim(line).substr(0, kLongestStatement);
  return is_source && !is_pytest(*open) && piece.is(Piece::filler);
}

size_t read_preamble(std::span<const std::string_view> lines, Cause& cause) {
  static const Pattern benign(
      R"(Stack \(most recent call last\)|Traceback of forward call|(?:allocated|created) at \(most recent)");
  if (!benign.occurs_in(lines.back())) return 0;
  cause.fault = kWarning;
  return 1;
}

bool finish(Trace& trace) {
  const bool is_faulthandler = !trace.sections[0].label.empty() || !trace.crash.signal.empty();
  for (Section& section : trace.sections) {
    std::erase_if(section.frames,
                  [](const Frame& frame) { return frame.file.empty() && frame.symbol.empty(); });
    if (is_faulthandler) section.role = StackRole::thread;
    if (is_faulthandler) continue;
    std::ranges::reverse(section.frames);
    section.label = section.cause.exception;
  }
  const auto chosen = std::ranges::find_if(trace.sections, &Section::crashing);
  const Section& root = chosen == trace.sections.end() ? trace.sections[0] : *chosen;
  trace.crash.head_missing = !trace.has_head;
  if (is_faulthandler) return true;
  trace.crash.exception = root.cause.exception;
  trace.crash.message = root.cause.message;
  trace.crash.tail_missing = root.cause.exception.empty();
  // With neither, it may be what `traceback.print_stack` printed.
  return trace.has_head || !trace.crash.tail_missing || root.frames.size() > 2;
}

}  // namespace

extern const Format python{
    .name = "python",
    .markers = {"(most recent call", "\", line %", "Fatal Python error",
                "fatal exception: ", "Timeout (%", "___ test", "___ Test", "___ ERROR ",
                ".py:%: in ", ".py:%%: in ", ".py:%%%: in ", ".py:%%%%: in "},
    .line_start =
        R"(\sFile "[^"]+", line \d|Traceback \(most recent|\s[\w.]*[a-zA-Z](?:Error|Exception): )"
        R"(|During handling of|The above exception was|(?:Current thread|Thread) 0x\w+ \(most)",
    .read = read,
    .read_preamble = read_preamble,
    .finish = finish,
    .patience = 150,  // pytest prints whole functions.
    .stackless = true,
    .unwinder = Unwinder::runtime,
    .language = Language::python,
    .other_stacks = StackRole::cause,
};

}  // namespace crashfold::formats
