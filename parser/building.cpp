#include "parser/building.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "parser/descriptions.h"
#include "parser/interrupted.h"
#include "parser/limits.h"
#include "parser/prefix.h"
#include "parser/signals.h"
#include "parser/untangle.h"
#include "proto/message.h"
#include "proto/text.h"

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
Draft& slot_owner(const Frame& frame, Draft& labelled, const Drafts& open) {
  if (open.empty() || !labelled.format->line_by_line) return labelled;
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

void add_frame(Piece& piece, Draft& draft, const Drafts& open) {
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
  if (!piece.content.symbol.empty()) frame.symbol = std::move(piece.content.symbol);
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
  } else if (piece.kind == Piece::frame && !piece.cause.message.empty()) {
    crash.message = piece.cause.message;  // In an error stack, the last says most.
  } else if (piece.kind != Piece::frame || !piece.cause.assertion.empty() ||
             !piece.cause.signal.empty()) {
    crash.complete_from(piece.cause);
    if (piece.kind == Piece::detail || piece.kind == Piece::section) {
      draft.sections.back().cause.complete_from(piece.cause);
    }
  }
  if (crash.event.host.empty()) crash.event.host = piece.host;
  if (crash.program.empty()) crash.program = piece.program;
  if (crash.thread.empty()) crash.thread = piece.thread;
  if (!piece.test.empty()) crash.event.test = piece.test;
  if (!piece.job.empty()) crash.event.job = piece.job;
  if (!piece.step.empty()) crash.event.step = piece.step;
  if (!piece.ranks.empty()) draft.ranks = piece.ranks;
  if (!piece.content.statement.empty() && !draft.frames().empty() && piece.kind != Piece::frame &&
      draft.frames().back().statement.empty())
    draft.sections.back().frames.back().statement = piece.content.statement;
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

void say_what_it_is(Draft& draft) {
  Crash& crash = draft.crash;
  const Format& format = *draft.format;
  crash.format = format.name;
  crash.unwinder = format.unwinder;
  crash.thrown = format.thrown;
  crash.dynamic_symbols = format.dynamic_symbols;
  if (!preamble_applies(draft))
    return crash.complete_from({draft.preamble.signal, draft.preamble.fault_address});
  // The program's own last words say more than the handler's "Aborted".
  if (!draft.preamble.message.empty() && crash.signal == "SIGABRT") crash.message.clear();
  crash.complete_from(draft.preamble);
}

void complete_message(Crash& crash) {
  crash.message.resize(std::min(crash.message.size(), limits::kMessageBytes));
  read_message(crash);
}

}  // namespace

void apply(Piece& piece, Draft& draft, const Drafts& open) {
  switch (piece.kind) {
    case Piece::head:
      draft.has_head = true;
      draft.is_witnessed |= piece.is_retold;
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
  piece.kind == Piece::filler ? void(draft.carried = piece.label) : draft.carried.clear();
}

bool complete(Draft& draft) {
  Crash& crash = draft.crash;
  const Format& format = *draft.format;
  say_what_it_is(draft);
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
    if (format.language == Language::rust ||
        (frame.symbol.empty() && !frame.offset && !frame.address)) {
      frame.language = format.language;
    }
  });
  complete_message(crash);
  // dmlc's frames are also MXNet's, whose handler prints them.
  mark_interrupted(crash, format.any_handler || (!format.thrown.empty() && !crash.signal.empty()));
  if (crash.guessed)
    warn_once(draft,
              "a trace's layout is unknown, so its frames are a guess.\n  To have it read for "
              "sure, describe its printer: see printers.md in the manual");
  return true;
}

bool complete_stackless(Draft& draft) {
  Crash& crash = draft.crash;
  const Death* death = draft.death;
  const bool has_cause = !crash.signal.empty() || !crash.message.empty() ||
                         !crash.exception.empty() || !crash.assertion.empty() ||
                         !crash.fault.empty();
  const bool is_death =
      death != nullptr
          ? death->alone &&
                (!death->needs_more ||
                 (draft.more_read > 0 &&
                  (death->witness ? has_cause || !crash.code.empty() : !crash.message.empty())))
          : draft.format->stackless && draft.has_head && has_cause;
  if (!is_death || draft.is_quoted || crash.fault == kWarning) return false;
  say_what_it_is(draft);
  if (death != nullptr) {
    crash.complete_from(death->cause);
    crash.aftermath = death->aftermath;
  }
  complete_message(crash);
  return true;
}

void begin(Draft& draft, const Line& line, const Reading& reading) {
  draft.format = reading.format;
  draft.writer = reading.writer;
  draft.top = line.position;
  draft.opening = line.position;
  draft.envelope = line.envelope;
  draft.is_from_record = !line.record_time.empty();
  draft.is_quoted = is_quoted(reading.body.substr(0, reading.piece.column));
}

void keep_text(Draft& draft, const Line& line, std::string_view printed, bool is_telling) {
  Crash& crash = draft.crash;
  draft.end = line.position.offset;
  if (crash.text.size() < limits::kSampleBytes)
    crash.text.append(printed.substr(0, limits::kSampleBytes)).push_back('\n');
  if (is_telling && line.position.line > 0)
    crash.quotes.push_back(
        {line.position.line, std::string(trim(printed.substr(0, limits::kMessageBytes)))});
}

}  // namespace crashfold
