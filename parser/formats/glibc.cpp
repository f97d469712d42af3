// The bare output of `backtrace_symbols`, from a program's own handler or from glibc's malloc:
//
//   Error: signal 11:
//   ./solver(+0x1290)[0x55d27bd07290]
//   /lib/libc.so.6(__libc_start_main+0x85)[0x7fb4221e4305]

#include <algorithm>

#include "parser/format.h"
#include "parser/formats/native_frame.h"
#include "parser/interrupted.h"
#include "parser/signals.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

constexpr size_t kSignalLinesAbove = 16;
constexpr size_t kDeepestTrampoline = 4;
/// Stands for a static executable, whose frames glibc prints as addresses alone.
constexpr std::string_view kStaticProgram = "<program>";

bool is_bare_fixed_address(const Frame& frame) {
  const Address address = frame.address.value_or(0);
  return frame.module.empty() && frame.symbol.empty() && address >> 16 != 0 && address >> 32 == 0;
}

bool has_module_and_offset(const Frame& frame) {
  return !frame.module.empty() &&
         (frame.symbol_offset || frame.offset != frame.address || contains(frame.module, "/"));
}

bool is_plainly_a_frame(const Frame& frame) {
  return has_module_and_offset(frame) || frame.symbol_offset || frame.line > 0;
}

bool has_reached_its_start(const Trace& trace) {
  const auto last = std::span(trace.frames()).last(std::min<size_t>(trace.frames().size(), 2));
  return std::ranges::any_of(last, [](const Frame& frame) {
    return frame.symbol == "__libc_start_main" || frame.symbol == "_start" ||
           frame.symbol == "clone";
  });
}

/// Many programs number the frames, each in its own way.
size_t read_number(std::string_view line, size_t frame_start, Piece& piece) {
  static const Pattern number(R"((?:^|\s)(?:#(\d{1,3}):?|\[ ?(\d{1,3})\]:?|\((\d{1,3})\))\s*$)");
  const Match found = number.search(line.substr(0, frame_start));
  if (!found) return frame_start;
  piece.index = parse_number<int>(std::max({found[1], found[2], found[3]}));
  return found.start;
}

/// Ceph and X.Org count with `1: `, which is also srun's label. Ceph may print a name alone: `4:
/// main()`.
bool read_counted(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern counted(
      R"((?:^|\s)(\d{1,3}): (?:([\w:]+)\(\)|(\(.*\) |\S+\) |/\S+ |/\S+ \(\S+\) )\[0x\w+\])$)");
  if (!contains(line, ": ")) return false;
  const Match found = counted.search(line);
  if (!found) return false;
  const auto index = parse_number<int>(found[1]);
  const bool is_next = open != nullptr && index == open->last_index.value_or(0) + 1 &&
                       (open->last_index || (open->is_announced && !open->has_frames()));
  if (!is_next && !found[3].starts_with('(') && !contains(found[3], " (")) return false;
  piece.index = index;
  piece.content.symbol = found[2];
  return (!found[2].empty() || read_glibc_frame(line, piece.content)) &&
         piece.is(Piece::frame, found.start);
}

/// A thread in one of macOS's crash reports.
bool read_thread(std::string_view line, Piece& piece) {
  static const Pattern thread(R"(^(Thread \d+)( Crashed)?:(?::.*)?$)");
  const Match found = line.starts_with("Thread ") ? thread.search(line) : Match();
  piece.label = found[1];
  piece.crashing = !found[2].empty();
  return found && piece.is(Piece::section);
}

/// MySQL and MariaDB explain themselves at length between their signal and their frames.
bool read_apology(std::string_view line, const Trace* open, Piece& piece) {
  constexpr size_t kLongestApology = 3000;
  if (contains(line, "mysqld got signal ") || contains(line, "mariadbd got signal ")) {
    piece.cause.signal = signal_in(line);
    return piece.is(Piece::head);
  }
  piece.guessed = true;
  return open != nullptr && open->has_head && !open->has_frames() &&
         open->crash.text.size() < kLongestApology && piece.is(Piece::filler);
}

bool read(std::string_view line, const Trace* open, Piece& piece) {
  static const Pattern header(
      R"(={7} Backtrace: ={9}| ?ceph version \S+ \((?:commit:)?[0-9a-f]{40}\))");
  static const Pattern cut_frame(
      R"(^\s*(?:/\S+\(\S*|/\S+ ?\(.*\+0x\w+\)|\d{1,3}: \([^\[]*|\d{1,3}: /\S+ \(\S+\))$)");
  if (read_counted(line, open, piece) || read_thread(line, piece)) return true;
  if (const auto start = read_glibc_frame(line, piece.content)) {
    const bool has_text_after = line.size() - line.rfind(']') > 3;
    if (has_text_after && !has_module_and_offset(piece.content)) return false;
    // A bare address can continue a trace, but would begin one in any log that prints pointers.
    piece.guessed =
        piece.content.module.empty() && piece.content.symbol.empty() && piece.content.file.empty();
    if (open == nullptr && is_bare_fixed_address(piece.content) && !has_text_after) {
      piece.guessed = false;
    }
    if (piece.guessed && !trim(line.substr(0, *start)).empty()) return false;
    piece.begins = open != nullptr && open->strays > 0 && has_reached_its_start(*open);
    return piece.is(Piece::frame, read_number(line, *start, piece));
  }
  piece.content = {};
  int index = 0;
  if (const auto start = read_macos_frame(line, piece.content, index)) {
    piece.index = index;
    return (open != nullptr || piece.content.symbol_offset) &&
           piece.is(Piece::frame, *start, Piece::open);
  }
  if (const Match found = header.search(line)) return piece.is(Piece::header, found.start);
  if (open != nullptr && contains(line, "= Memory map: =")) return piece.is(Piece::end);
  if (read_apology(line, open, piece)) return true;
  // The next process's signal line. It stays unclaimed, to be the next trace's preamble.
  piece.guessed = true;
  if (open != nullptr && open->has_frames() && !signal_in(line).empty())
    return piece.is(Piece::boundary);
  return cut_frame.occurs_in(line) && piece.is(Piece::none, 0, Piece::partial);
}

size_t read_preamble(std::span<const std::string_view> lines, Cause& cause) {
  static const Pattern address(R"((?i)address[:= ]*(0x[0-9a-f]+|\(nil\)))");
  static const Pattern set_up(R"((?i)\b(?:install(?:ed|ing)|register(?:ed|ing)|ignoring) )");
  lines = lines.last(std::min(lines.size(), kSignalLinesAbove));
  for (size_t i = lines.size(); i-- > 0;) {
    cause.signal = signal_in(lines[i]);
    if (cause.signal.empty() || set_up.occurs_in(lines[i])) continue;
    // The shell's word on the run before this one.
    if (contains(lines[i], "(core dumped)")) break;
    if (const Match found = address.search(lines[i]))
      cause.fault_address = parse_hex(found[1]).value_or(0);
    return lines.size() - i;
  }
  cause.signal.clear();
  return 0;
}

/// Gives a static executable's frames a module, so that a binary can be named for them.
void attribute_to_static_program(Trace& trace) {
  std::vector<Frame>& frames = trace.sections.back().frames;
  const bool has_cause = !trace.crash.signal.empty() || !trace.crash.message.empty();
  if (!has_cause || frames.size() < 3 || !is_bare_fixed_address(frames.front())) return;
  for (Frame& frame : frames) {
    if (!is_bare_fixed_address(frame)) continue;
    frame.module = kStaticProgram;
    frame.offset = frame.address;
  }
  if (trace.crash.signal.empty()) return;
  // glibc aligns the trampoline. The binary corrects a wrong guess.
  for (size_t i = 1; i < std::min(frames.size() - 1, kDeepestTrampoline + 1); ++i) {
    if (frames[i].address.value_or(1) % 16 != 0) continue;
    mark_trampoline(frames, i);
    return;
  }
}

/// Redis prints the faulting frame by itself, above the stack that has it below the trampoline.
void drop_preview(std::vector<Frame>& frames) {
  for (size_t i = 2; i < std::min(frames.size(), kDeepestTrampoline + 3); ++i) {
    if (!frames[i].address || frames[i].address != frames[0].address) continue;
    if (!may_be_trampoline(frames[i - 1])) return;
    mark_trampoline(frames, i - 1);
    frames.erase(frames.begin());
    return;
  }
}

bool finish(Trace& trace) {
  std::erase_if(trace.sections, [](const Section& section) { return section.frames.empty(); });
  if (trace.sections.empty()) return false;
  if (!trace.crash.signal.empty()) drop_preview(trace.sections.back().frames);
  attribute_to_static_program(trace);
  const std::vector<Frame>& frames = trace.frames();
  const bool is_announced = trace.is_announced || !trace.crash.signal.empty();
  trace.crash.head_missing = trace.first_index > 1;
  return (is_announced || frames.size() > 1) &&
         std::ranges::any_of(frames, [&](const Frame& frame) {
           return is_plainly_a_frame(frame) || frame.module == kStaticProgram ||
                  (is_announced && !frame.module.empty());
         });
}

}  // namespace

extern const Format glibc{
    .name = "glibc",
    .markers = {"d got signal %", "ceph version ", "\t0x0000", " Crashed:", "Thread 0:", "[0x^^",
                "= Backtrace: =", "   0x0000", "(+0x^", "(_ZN%", "(_ZNK", "m0x^^"},
    .line_end = R"(\[0x[0-9a-f]+\]|={7} Backtrace: ={9})",
    .read = read,
    .read_preamble = read_preamble,
    .finish = finish,
    .patience = 2,
    .any_handler = true,
    .stackless = true,
    .dynamic_symbols = true,
};

}  // namespace crashfold::formats
