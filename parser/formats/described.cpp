#include "parser/formats/described.h"

#include <algorithm>
#include <utility>

#include "parser/formats/native_frame.h"

namespace crashfold::formats {
namespace {

bool fits(const Printer& printer, Piece::Kind kind, const Trace* open) {
  switch (kind) {
    case Piece::head:
    case Piece::header:
    case Piece::section:
      return true;
    case Piece::frame:
      return open != nullptr || printer.headless;
    case Piece::location:
      return open != nullptr && open->last_kind == Piece::frame && open->strays == 0;
    default:
      return open != nullptr;
  }
}

void complete_frame(const Printer& printer, Piece& piece) {
  Frame& frame = piece.content;
  piece.counts_down = printer.outermost_first;
  if (printer.adjusted || (printer.format.unwinder == Unwinder::debugger && piece.index == 0))
    frame.pc = Pc::adjusted;
  // A tool that knows a script's frames may show the native ones among them.
  if (printer.format.language != Language::native && frame.module.empty() &&
      !is_native_source(frame.file))
    frame.function = frame.name = std::exchange(frame.symbol, "");
}

/// A debugger shows a thread's top frame when it stops, and later its whole stack. Any other
/// section that comes twice is of the next report.
bool is_shown_already(const Trace& open, const std::string& label) {
  return std::ranges::any_of(open.sections, [&](const Section& section) {
    return section.label == label && section.frames.size() > 1;
  });
}

bool read(const Printer& printer, std::string_view line, const Trace* open, Piece& piece) {
  for (const LinePattern& pattern : printer.ignored) {
    const bool continues = open != nullptr && !open->has_frames();
    if (!pattern.read(line, line_above(open), continues ? Piece::detail : Piece::head, piece))
      continue;
    piece.cause = {.fault = kWarning};
    return true;
  }
  for (const auto& [kind, pattern] : printer.lines) {
    if (!fits(printer, kind, open) || !pattern.read(line, line_above(open), kind, piece)) continue;
    if (kind == Piece::frame) complete_frame(printer, piece);
    piece.begins =
        kind == Piece::section && open != nullptr && is_shown_already(*open, piece.label);
    return true;
  }
  return false;
}

size_t read_preamble(const Printer& printer, std::span<const std::string_view> lines,
                     Cause& cause) {
  for (size_t i = lines.size(); i-- > 0;) {
    for (Piece piece; const LinePattern& pattern : printer.above) {
      if (!pattern.read(lines[i], i > 0 ? lines[i - 1] : "", Piece::detail, piece)) continue;
      cause = piece.cause;
      return lines.size() - i;
    }
  }
  return 0;
}

bool finish(const Printer& printer, Trace& trace) {
  trace.crash.complete_from(printer.cause);
  trace.crash.handled = printer.handled;
  std::vector<Section>& sections = trace.sections;
  if (sections.size() > 1 && sections[0].label == sections[1].label)
    sections.erase(sections.begin());
  const bool is_introduced = trace.has_head || trace.is_announced || !sections[0].label.empty();
  trace.crash.head_missing = !is_introduced && trace.first_index > 1 && !printer.outermost_first;
  for (Section& section : sections) {
    if (printer.outermost_first) std::ranges::reverse(section.frames);
  }
  return is_introduced || trace.frames().size() > 1;
}

}  // namespace

void describe(const Printer& printer, Format& format) {
  format.read = std::bind_front(read, std::cref(printer));
  if (!printer.above.empty())
    format.read_preamble = std::bind_front(read_preamble, std::cref(printer));
  format.finish = std::bind_front(finish, std::cref(printer));
  format.leads = true;
  format.any_handler = format.unwinder == Unwinder::backtrace && printer.thrown.empty();
}

}  // namespace crashfold::formats
