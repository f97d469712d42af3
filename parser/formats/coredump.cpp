// systemd-coredump, in the journal or from `coredumpctl info`:
//
//   Process 755 (solve) of user 1002 dumped core.
//   Module libmesh.so with build-id 6c3e6b3b3c3df359
//   Stack trace of thread 755:
//   #0  0x00007f588f29430a _ZN4mesh6refineEv (libmesh.so + 0x1b530a)

#include <algorithm>
#include <utility>

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

bool read_frame(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern frame(
      R"(#(\d{1,3}) +(0x[0-9a-f]{16}) (.+?) \(([^()]+?(?: \(deleted\))?)(?: \+ (0x[0-9a-f]+))?\)$)");
  static const Pattern cut_frame(R"(^\s*#\d+(?: +0x[0-9a-f]*.*)?$)");
  const Match found = frame.search(line);
  if (!found)
    return open != nullptr && cut_frame.occurs_in(line) && !contains(line, " in ") &&
           piece.is(Piece::none, 0, Piece::partial);
  if (found[3].starts_with("in ") || contains(found[4], "+0x")) return false;  // gdb's and LLVM's.
  piece.index = parse_number<int>(found[1]);
  piece.content.address = parse_hex(found[2]);
  set_symbol(piece.content, found[3]);
  if (found[4] != "n/a") {
    piece.content.module = found[4];
    piece.content.offset = parse_hex(found[5]);
  }
  if (piece.index == 0) piece.content.pc = Pc::adjusted;
  return piece.is(Piece::frame, found.start);
}

bool read_field(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern field(
      R"(\b(PID|Signal|Timestamp|Hostname): (?:(\d+) \((.+)\)|(?:[A-Z][a-z]{2} )?(\S.*))$)");
  const Match found = field.search(line);
  if (found[1] == "PID" && !found[2].empty()) {
    piece.pid = parse_number(found[2]);
    piece.program = found[3];
    return piece.is(Piece::head, found.start);
  }
  if (found[1] == "Signal" && !found[2].empty()) piece.cause.signal = "SIG" + std::string(found[3]);
  if (found[1] == "Timestamp") piece.time = parse_time(found[4]);
  if (found[1] == "Hostname") piece.host = found[4];
  const bool fits = open == nullptr ? !piece.cause.signal.empty() : !open->has_frames();
  // Its fields are aligned on their colons, which is no prefix.
  return found && fits && piece.is(Piece::detail, found.start);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern dumped(R"((?:Message: )?Process (\d+) \((.+)\) of user \d+ dumped core)");
  static const Pattern thread(R"(Stack trace of (thread \d+):)");
  static const Pattern module(R"((?:Found m|M)odule ([^\s,]+),? .*build-id[:=]? ?([0-9a-f]+))");
  if (contains(line, "#") && read_frame(line, open, piece)) return true;
  piece = {};
  if (const Match found = thread.search(line)) {
    piece.label = found[1];
    piece.begins =
        open != nullptr && std::ranges::count(open->sections, piece.label, &Section::label) > 0;
    return piece.is(Piece::section, found.start);
  }
  if (const Match found = dumped.search(line)) {
    piece.pid = parse_number(found[1]);
    piece.program = found[2];
    return piece.is(open != nullptr && !open->has_frames() ? Piece::detail : Piece::head,
                    found.start);
  }
  // Until the end, the modules are kept as a stack with no label.
  if (const Match found = module.search(line);
      found && open != nullptr && open->sections.back().label.empty()) {
    piece.content.module = file_name(found[1]);
    piece.content.build_id = found[2];
    return piece.is(Piece::frame, found.start, Piece::open);
  }
  return read_field(line, open, piece);
}

size_t read_preamble(std::span<const std::string_view> lines, Cause& cause) {
  static const Pattern killed(R"((?:abnormally with signal |code=\w+, status=)\d+/([A-Z]+))");
  for (size_t i = lines.size(); i-- > 0 && lines.size() - i <= 6;) {
    if (const Match found = killed.search(lines[i])) {
      cause.signal = "SIG" + std::string(found[1]);
      return lines.size() - i;
    }
  }
  return 0;
}

bool finish(Trace& trace) {
  std::vector<Frame>& first = trace.sections[0].frames;
  if (first[0].address) return true;
  const std::vector<Frame> modules = std::exchange(first, {});
  for (const Frame& module : modules)
    trace.crash.modules.push_back({module.module, module.build_id});
  for (Section& thread : trace.sections) {
    for (Frame& frame : thread.frames) {
      const auto module = std::ranges::find(modules, file_name(frame.module), &Frame::module);
      if (module != modules.end() && frame.offset) frame.build_id = module->build_id;
    }
  }
  return true;
}

}  // namespace

extern const Format coredump{
    .name = "coredump",
    .markers = {"dumped core", "Stack trace of thread", " PID: %", "Signal: %", "#%  0x0000",
                "#%% 0x0000", "#%  0xffff"},
    .line_start = R"(#\d+ +0x[0-9a-f]{16} |Stack trace of thread)",
    .line_end = R"( \+ 0x[0-9a-f]+\))",
    .read = read,
    .read_preamble = read_preamble,
    .finish = finish,
    .patience = 1000,  // Each module may have several lines of metadata.
    .stackless = true,
};

}  // namespace crashfold::formats
