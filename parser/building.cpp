#include "parser/building.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "parser/cause.h"
#include "parser/interrupted.h"
#include "parser/limits.h"
#include "parser/untangle.h"
#include "proto/message.h"

namespace crashfold {
namespace {

constexpr size_t kUsualDepth = 12;

void warn_once(Draft& draft, std::string warning) {
  std::vector<std::string>& warnings = draft.crash.warnings;
  if (std::ranges::find(warnings, warning) == warnings.end())
    warnings.push_back(std::move(warning));
}

bool has_room(Draft& draft) {
  if (draft.frames().size() < limits::kFrames && draft.frames_in_all < limits::kFramesInAll) {
    return true;
  }
  if (!std::exchange(draft.crash.tail_missing, true)) {
    warn_once(draft, fmt::format("a trace is past the limit of {} frames a stack or {} in all, so "
                                 "the rest is left out",
                                 limits::kFrames, limits::kFramesInAll));
  }
  return false;
}

void add_slot(const Piece& piece, Draft& draft) {
  if (piece.index) {
    if (!draft.first_index) draft.first_index = piece.index;
    draft.last_index = piece.index;
  }
  if (!has_room(draft)) return;
  std::vector<Frame>& frames = draft.sections.back().frames;
  if (frames.empty() && draft.sections.size() == 1) frames.reserve(kUsualDepth);
  frames.emplace_back();
  ++draft.frames_in_all;
  ++draft.empty_slots;
}

void fill_slot(Frame&& frame, Draft& draft) {
  if (draft.empty_slots == 0) return;
  const size_t depth = draft.frames().size() - draft.empty_slots--;
  draft.sections.back().frames[depth] = std::move(frame);
  enter_contest(draft, depth);
}

/// The trace whose waiting frame number `frame` is the text of.
Draft& slot_owner(const Frame& frame, Draft& labelled, std::span<const DraftPtr> open) {
  if (open.size() < 2 || !labelled.format->line_by_line) return labelled;
  std::vector<Draft*> waiting;
  if (labelled.empty_slots > 0) waiting.push_back(&labelled);
  for (const DraftPtr& draft : open) {
    if (draft.get() != &labelled && draft->format == labelled.format && draft->empty_slots > 0) {
      waiting.push_back(draft.get());
    }
  }
  if (waiting.size() < 2) return waiting.empty() ? labelled : *waiting.front();
  Draft* owner = owner_of(frame, waiting, true);
  return owner == nullptr ? labelled : *owner;
}

void add_frame(Piece& piece, Draft& draft, std::span<const DraftPtr> open) {
  const bool is_torn_text = !piece.index && draft.last_index && draft.format->line_by_line;
  if (!is_torn_text) add_slot(piece, draft);
  Draft& owner = slot_owner(piece.content, draft, open);
  fill_slot(std::move(piece.content), owner);
}

void add_location(Piece& piece, Draft& draft) {
  if (draft.frames().empty()) return;
  Frame& frame = draft.sections.back().frames.back();
  // Rust adds the positions of inlined calls, and Go that of the goroutine's creator.
  if (frame.line > 0) return;
  frame.file = std::move(piece.content.file);
  frame.line = piece.content.line;
  if (!piece.content.module.empty()) frame.module = std::move(piece.content.module);
}

void add_section(Piece& piece, Draft& draft) {
  if (!draft.frames().empty() && draft.frames_in_all < limits::kFramesInAll) {
    draft.sections.emplace_back();
  }
  if (!draft.frames().empty()) return;
  draft.sections.back() = {
      .label = std::move(piece.label), .crashing = piece.crashing, .role = piece.role};
  draft.first_index = draft.last_index = std::nullopt;
  draft.empty_slots = 0;
}

void add_details(const Piece& piece, Draft& draft) {
  Crash& crash = draft.crash;
  if (std::string& message = draft.sections.back().cause.message;
      piece.kind == Piece::filler && !piece.cause.message.empty() && !message.empty()) {
    if (message.size() < limits::kSampleBytes) message += '\n' + piece.cause.message;
  } else if (piece.kind != Piece::frame || !piece.cause.assertion.empty()) {
    crash.complete_from(piece.cause);
    if (piece.kind == Piece::detail || piece.kind == Piece::section) {
      draft.sections.back().cause.complete_from(piece.cause);
    }
  }
  if (crash.event.host.empty()) crash.event.host = piece.host;
  if (crash.program.empty()) crash.program = piece.program;
  if (crash.thread.empty()) crash.thread = piece.thread;
  if (!crash.event.pid) crash.event.pid = piece.pid;
  if (piece.time) crash.event.time = piece.time;
  if (!draft.tid) draft.tid = piece.tid;
}

/// An assertion or exception above a trace explains an abort, but not a fault that came later.
bool preamble_applies(const Draft& draft) {
  const std::string& signal =
      draft.crash.signal.empty() ? draft.preamble.signal : draft.crash.signal;
  return signal.empty() || signal == "SIGABRT" || signal == "SIGILL" || signal == "SIGTRAP";
}

}  // namespace

void apply(Piece& piece, Draft& draft, std::span<const DraftPtr> open) {
  switch (piece.kind) {
    case Piece::head:
      draft.has_head = true;
      break;
    case Piece::header:
      draft.is_announced = true;
      break;
    case Piece::section:
      add_section(piece, draft);
      break;
    case Piece::frame:
      if (piece.restarts) add_section(piece, draft);
      add_frame(piece, draft, open);
      break;
    case Piece::slot:
      add_slot(piece, draft);
      break;
    case Piece::location:
      add_location(piece, draft);
      break;
    default:
      break;
  }
  add_details(piece, draft);
  draft.last_kind = piece.kind;
}

bool complete(Draft& draft) {
  Crash& crash = draft.crash;
  const Format& format = *draft.format;
  crash.format = format.name;
  crash.unwinder = format.unwinder;
  crash.thrown = format.thrown;
  crash.dynamic_symbols = format.dynamic_symbols;
  if (preamble_applies(draft)) {
    // The program's own last words say more than the handler's "Aborted".
    if (!draft.preamble.message.empty() && crash.signal == "SIGABRT") crash.message.clear();
    crash.complete_from(draft.preamble);
  } else {
    crash.complete_from({draft.preamble.signal, draft.preamble.fault_address});
  }
  crash.head_missing = draft.sections.size() == 1 && !draft.has_head && !draft.is_announced &&
                       std::min(draft.first_index, draft.last_index) > 0;
  crash.tail_missing |= draft.format->has_end_marker && !draft.has_end;
  if (draft.empty_slots > 0) warn_once(draft, "a torn trace lost the text of some frames");
  if (crash.fault == kWarning || (draft.format->finish && !draft.format->finish(draft)))
    return false;

  std::erase_if(draft.sections, [](const Section& section) { return section.frames.empty(); });
  if (draft.sections.empty()) return false;
  auto crashing = std::ranges::find_if(draft.sections, &Section::crashing);
  if (crashing == draft.sections.end()) crashing = draft.sections.begin();
  crash.frames = std::move(crashing->frames);
  for (Section& section : draft.sections) {
    if (&section == &*crashing) continue;
    crash.other_stacks.push_back({std::move(section.label), std::move(section.frames),
                                  section.role.value_or(format.other_stacks)});
  }
  for_each_frame(crash, [&](Frame& frame) {
    // Rust's functions have symbols, and nothing tells them from those of the C code around them.
    if (format.language == Language::rust || (frame.symbol.empty() && !frame.offset)) {
      frame.language = format.language;
    }
  });
  crash.message.resize(std::min(crash.message.size(), limits::kMessageBytes));
  read_message(crash);
  mark_interrupted(crash);
  return true;
}

}  // namespace crashfold
