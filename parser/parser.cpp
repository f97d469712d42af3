#include "parser/parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "correlate/second_handlers.h"
#include "parser/assembler.h"
#include "parser/event_keys.h"
#include "parser/limits.h"
#include "parser/prefix.h"
#include "parser/scanner.h"
#include "parser/storm.h"
#include "parser/untangle.h"
#include "parser/unwrapper.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kBytesSniffed = 4096;

}  // namespace

class Parser::Pipeline {
 public:
  Pipeline(Sink sink, Identity identity) : sink_(std::move(sink)), keys_(std::move(identity)) {}

  void feed(std::string_view bytes) {
    if (sniffed_ < kBytesSniffed) {
      is_binary_ |= contains(bytes.substr(0, kBytesSniffed - sniffed_), {"\0", 1});
      sniffed_ += bytes.size();
    }
    scanner_.feed(bytes);
  }

  void flush() {
    unwrapper_.drain();
    assembler_.flush(false);
  }

  [[nodiscard]] size_t held_bytes() const {
    return scanner_.held_bytes() + unwrapper_.held_bytes() + assembler_.held_bytes() +
           storm_.held_bytes();
  }

  void pause(std::chrono::steady_clock::time_point now) {
    // The next line may be the rest of a wrapped one, so a trace's lines get a moment to come.
    constexpr std::chrono::milliseconds kMoment{150};
    if (!unwrapper_.ahead().empty()) {
      if (!paused_at_) paused_at_ = now;
      if (now - *paused_at_ < kMoment) return;
    }
    paused_at_.reset();
    unwrapper_.drain();
    assembler_.flush_quiet(now);
  }

  ParseSummary leave() {
    unwrapper_.drain();
    assembler_.flush_quiet(std::nullopt);
    summary_.signals_without_trace = assembler_.signals_without_trace();
    if (assembler_.oldest() != nullptr) {
      summary_.warnings.emplace_back(
          "ends in a trace that may be unfinished, which is left for the next ingest");
    }
    return std::move(summary_);
  }

  void catch_up() { unwrapper_.drain(); }

  void keep_printings_apart() {
    drops_repeats_ = false;
    assembler_.keep_printings_apart();
  }

  [[nodiscard]] Backlog backlog() const {
    Backlog backlog{.last = assembler_.last_piece_end()};
    if (const Draft* oldest = assembler_.oldest()) backlog.first = oldest->first_frame_end;
    for (const Line& line : unwrapper_.ahead()) {
      if (line.markers) backlog.last = line.position.offset;
      if (!backlog.first && (line.markers || assembler_.is_reading())) {
        backlog.first = line.position.offset;
      }
    }
    return backlog;
  }

  ParseSummary finish() {
    scanner_.finish();
    unwrapper_.finish();
    assembler_.flush(true);
    summary_.signals_without_trace = assembler_.signals_without_trace();
    if (is_binary_)
      summary_.warnings.emplace_back("holds binary data; only its plain text was read");
    if (scanner_.cut_a_line()) {
      summary_.warnings.push_back(
          fmt::format("a line is longer than {} MB and was read in parts; a trace across a cut may "
                      "be incomplete",
                      limits::kLineBytes >> 20));
    }
    return std::move(summary_);
  }

 private:
  void give_out(Draft& draft) {
    Crash& crash = draft.crash;
    mark_uncertain_frames(draft);
    read_prefix(draft.prefix, crash.event);
    keys_.read_time(draft);
    if (is_reprint(crash)) return;
    keys_.identify(draft);
    ++summary_.crashes;
    sink_(std::move(crash));
  }

  bool is_reprint(const Crash& crash) {
    return drops_repeats_ && !crash.event.host.empty() && crash.event.pid &&
           handlers_.is_reprint(crash);
  }

  /// Reads the clean reports that stand between two others. The first and the last of a run go the
  /// long way, since the text around them may say more. Returns how many bytes it has read.
  size_t read_storm(std::string_view text, std::uint64_t offset) {
    if (!drops_repeats_ || !text.starts_with('[') || !storm_.scan(text, report_)) return 0;
    const auto find_next = [&](size_t end) {
      const std::optional<size_t> gap = Storm::gap_before_report(text.substr(end));
      next_report_ = gap ? std::optional(offset + end + *gap) : std::nullopt;
      return gap ? end + *gap : text.size();
    };
    const bool follows_one = next_report_ == offset;
    size_t done = 0;
    Crash crash;
    for (size_t next = find_next(report_.text.size());
         follows_one && storm_.scan(text.substr(next), following_);
         next = find_next(done + report_.text.size())) {
      if (done == 0) unwrapper_.drain();
      // NOLINTNEXTLINE(bugprone-use-after-move): it is assigned to, which reuses what the sink
      // left.
      if ((done == 0 && !assembler_.settle("ucx")) || !storm_.read(report_, crash)) break;
      if (!is_reprint(crash)) {
        keys_.identify_process(crash);
        ++summary_.crashes;
        sink_(std::move(crash));
      }
      done = next;
      std::swap(report_, following_);
    }
    unwrapper_.pass_over(text.substr(0, done));
    return done;
  }

  Sink sink_;
  EventKeys keys_;
  SecondHandlers handlers_;
  ParseSummary summary_;
  Assembler assembler_{[this](Draft& draft) { give_out(draft); }};
  Unwrapper unwrapper_{assembler_};
  Scanner scanner_{{
      .line = [this](std::string_view line,
                     const Position& at) { return unwrapper_.add(line, at); },
      .shortcut = std::bind_front(&Pipeline::read_storm, this),
      .gap =
          [this] {
            unwrapper_.drain();
            assembler_.gap();
          },
  }};
  Storm storm_;
  CleanReport report_;
  CleanReport following_;
  std::optional<std::uint64_t> next_report_;  ///< Where one would follow the latest clean report.
  std::optional<std::chrono::steady_clock::time_point> paused_at_;
  size_t sniffed_ = 0;
  bool is_binary_ = false;
  bool drops_repeats_ = true;
};

Parser::Parser(Sink sink) : Parser(std::move(sink), {}) {}
Parser::Parser(Sink sink, Identity identity)
    : pipeline_(std::make_unique<Pipeline>(std::move(sink), std::move(identity))) {}
Parser::~Parser() = default;

void Parser::feed(std::string_view bytes) { pipeline_->feed(bytes); }
size_t Parser::held_bytes() const { return pipeline_->held_bytes(); }
void Parser::flush() { pipeline_->flush(); }
void Parser::pause(std::chrono::steady_clock::time_point now) { pipeline_->pause(now); }
ParseSummary Parser::leave() { return pipeline_->leave(); }
void Parser::catch_up() { pipeline_->catch_up(); }
void Parser::keep_printings_apart() { pipeline_->keep_printings_apart(); }
Parser::Backlog Parser::backlog() const { return pipeline_->backlog(); }
ParseSummary Parser::finish() { return pipeline_->finish(); }

}  // namespace crashfold
