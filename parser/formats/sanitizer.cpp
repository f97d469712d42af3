// AddressSanitizer and its kin, symbolized or not:
//
//   ==4242==ERROR: AddressSanitizer: heap-use-after-free on address 0x602000000010 at pc …
//       #0 0x4f5e6a in mesh::Cell::split(int) /src/cell.h:31:14
//       #1 0x7f3a1c201c40  (/opt/libmesh.so+0x1c40) (BuildId: 6c3e6b3b3c3df359)
//   freed by thread T0 here:
//       #0 …
//   SUMMARY: AddressSanitizer: heap-use-after-free …

#include <algorithm>
#include <utility>

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

/// "heap-use-after-free on address 0x60…" or "data race (pid=5020)" as a signal or a fault's name.
void read_error(std::string_view text, Cause& cause) {
  static const Pattern name(
      R"(^(?:attempting |detected )?([A-Za-z -]+?)(?: on | \(|:| in | after |$| 0x| \d))");
  static const Pattern signal("^(?:SEGV|BUS|FPE|ABRT|ILL|TRAP)$");
  static const Pattern address(R"(address (0x[0-9a-f]+))");
  cause.message = text;
  cause.fault = name.search(text)[1];
  std::ranges::replace(cause.fault, ' ', '-');
  if (signal.occurs_in(cause.fault)) cause.signal = "SIG" + std::exchange(cause.fault, "");
  if (cause.fault == "stack-overflow") cause.signal = "SIGSEGV";
  if (cause.fault == "free") cause.fault = "bad-free";
  if (cause.fault == "deadly-signal") cause.fault.clear();
  if (cause.signal != "SIGABRT") cause.fault_address = parse_hex(address.search(text)[1]);
}

bool read_head(std::string_view line, Piece& piece) {
  static const Pattern error(
      R"((?:==(?:[\w.-]+==)?(\d+)== ?)?(?:ERROR|WARNING): (?:\w+Sanitizer|libFuzzer):? (.*?)(?: \(pid=(\d+)\))?$)");
  static const Pattern undefined(
      R"((\S+?):(\d+)(?::\d+)?: runtime error: (([a-z][a-z -]*[a-z])?.*))");
  if (const Match found = error.search(line)) {
    piece.pid = parse_number(std::max(found[1], found[3]));
    read_error(found[2], piece.cause);
    return piece.is(Piece::head, found.start, Piece::open);
  }
  const Match found = undefined.search(line);
  if (!found) return false;
  piece.cause = {
      .fault = contains(found[3], "null pointer") ? "null-pointer" : "undefined-behavior",
      .message = std::string(found[3]),
      .message_file = std::string(found[1]),
      .message_line = parse_number<std::uint32_t>(found[2]).value_or(0)};
  return piece.is(Piece::head, found.start, Piece::open);
}

/// Reads from the right: a build id, a module, a file, and what is left is the function.
bool read_frame(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern start(R"(#(\d{1,4}) +(?:(0x[0-9a-f]+)(?: +in | +|$))?)");
  static const Pattern build_id(R"( *\(BuildId: ([0-9a-f]+)\)$)");
  static const Pattern module(
      R"( *\((?:([^()]+?)(?::(?:x86_64|arm64|i386)\w*)?\+(0x[0-9a-f]+)|<unknown module>)\)$)");
  static const Pattern source(
      R"((?:^| )(?:(\S+?):(\d+)(?::\d+)?|(\S*/\S+|[\w-]+\.[a-z]{1,3}|<null>))$)");
  static const Pattern offset(R"(\+0x[0-9a-f]+$)");
  const Match found = start.search(line);
  if (!found) return false;
  Frame& frame = piece.content;
  std::string_view rest = line.substr(found.end);
  const auto take = [&](const Pattern& tail) {
    const Match match = tail.search(rest);
    if (match) rest = rest.substr(0, match.start);
    return match;
  };
  frame.build_id = take(build_id)[1];
  const Match in_module = take(module);
  frame.module = in_module[1];
  frame.offset = parse_hex(in_module[2]);
  const Match in_source = rest.ends_with(')') ? Match() : take(source);
  set_source(frame, in_source[2].empty() ? in_source[3] : in_source[1], in_source[2]);
  take(offset);
  set_symbol(frame, rest);
  frame.address = parse_hex(found[2]);
  frame.pc = Pc::adjusted;
  piece.index = parse_number<int>(found[1]);

  const bool has_place = in_module || in_source;
  const bool is_next = open != nullptr && piece.index == open->last_index.value_or(-1) + 1;
  const bool is_plainly_ours =
      has_place && (frame.address ? contains(found[0], " in ") || rest.empty() : in_module.found);
  if (!is_next && !is_plainly_ours) return false;
  return piece.is(Piece::frame, found.start,
                  !has_place  ? Piece::partial
                  : in_module ? Piece::closed
                              : Piece::open);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern summary(R"(SUMMARY: \w+|==\d+==ABORTING)");
  static const Pattern section(
      R"((?i)^\s*((?:.* (?:here|from|at|by .*thread.*|via sleep)|mutex .*|.* was (?:created|stored) .*)):$|^\s*(Address .* in frame)$)");
  if (read_head(line, piece)) return true;
  if (contains(line, "#") && read_frame(line, open, piece)) return true;
  piece = {};
  if (open == nullptr) return false;
  if (const Match found = summary.search(line)) {
    // After a signal, the stacks that created the thread come below the summary.
    const bool goes_on = found[0].starts_with('S') && !open->crash.signal.empty();
    return piece.is(goes_on ? Piece::filler : Piece::end, found.start);
  }
  const Match found = section.search(line);
  piece.label = std::max(found[1], found[2]);
  if (!contains(piece.label, "alloc") && !contains(piece.label, "freed"))
    piece.role = StackRole::thread;
  piece.guessed = true;
  return found && piece.is(Piece::section);
}

}  // namespace

extern const Format sanitizer{
    .name = "sanitizer",
    .markers = {"Sanitizer", "libFuzzer: ", ": runtime error: ", "#% 0x", "#%% 0x", "#%%% 0x",
                "  #% ", "(BuildId: "},
    .line_start = R"(#\d+ 0x[0-9a-f]+ |==\d+==|SUMMARY: |(?:freed|previously allocated) by thread)",
    .line_end = R"( here:|allocated from:)",
    .read = read,
    .patience = 60,
    .stackless = true,
    .unwinder = Unwinder::runtime,
    .other_stacks = StackRole::allocation,
};

}  // namespace crashfold::formats
