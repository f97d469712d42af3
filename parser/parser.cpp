#include "parser/parser.h"

#include <fmt/format.h>

#include <algorithm>

#include "parser/assembler.h"
#include "parser/exports/exports.h"
#include "parser/limits.h"
#include "parser/outlet.h"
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
  Pipeline(Sink sink, Identity identity) : outlet_(std::move(sink), std::move(identity)) {}

  void feed(std::string_view bytes) {
    if (sniffed_ < kBytesSniffed) {
      is_binary_ |= contains(bytes.substr(0, kBytesSniffed - sniffed_), {"\0", 1});
      sniffed_ += bytes.size();
    }
    exports_.feed(bytes);
    if (auto& words = outlet_.closing_words(); words && !exports_.is_export()) words->feed(bytes);
    if (assembler_.is_idle() && unwrapper_.ahead().empty() && !unwrapper_.is_sorting())
      outlet_.witnesses().advance(scanner_.offset());
  }

  void flush() {
    catch_up();
    assembler_.flush(false);
    outlet_.witnesses().settle();
  }

  [[nodiscard]] size_t held_bytes() const {
    return exports_.held_bytes() + scanner_.held_bytes() + unwrapper_.held_bytes() +
           assembler_.held_bytes() + storm_.held_bytes() + outlet_.held_bytes();
  }

  void pause(std::chrono::steady_clock::time_point now) {
    // The next line may be the rest of a wrapped one, so a trace's lines get a moment to come.
    constexpr std::chrono::milliseconds kMoment{150};
    if (!unwrapper_.ahead().empty() || exports_.held_bytes() > 0) {
      if (!paused_at_) paused_at_ = now;
      if (now - *paused_at_ < kMoment) return;
    }
    paused_at_.reset();
    catch_up();
    assembler_.flush_quiet(now);
    outlet_.witnesses().settle();
  }

  ParseSummary leave() {
    catch_up();
    assembler_.flush_quiet(std::nullopt);
    outlet_.witnesses().settle();
    if (assembler_.oldest() != nullptr)
      warn("ends in a trace that may be unfinished, which is left for the next ingest");
    return std::move(outlet_.summary());
  }

  void catch_up() {
    exports_.catch_up();
    scanner_.catch_up();
    unwrapper_.drain();
  }

  void keep_printings_apart() {
    keeps_apart_ = true;
    exports_.limit(0);
    unwrapper_.limit_sorting(0);
    assembler_.keep_printings_apart();
    outlet_.keep_printings_apart();
  }

  void read_as_one_job() {
    scanner_.count_lines();
    outlet_.witnesses().hold_all();
    outlet_.closing_words().emplace();
  }

  void keep_values() { assembler_.keep_values(); }

  void limit_memory(size_t bytes) {
    exports_.limit(bytes);
    unwrapper_.limit_sorting(bytes);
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
    exports_.finish();
    scanner_.finish();
    unwrapper_.finish();
    assembler_.flush(true);
    outlet_.read_closing_words();
    outlet_.witnesses().settle();
    if (is_binary_ && !exports_.is_export() && !outlet_.closing_words())
      warn("holds binary data; only its plain text was read");
    if (!exports_.problem().empty()) warn(exports_.problem());
    if (scanner_.cut_a_line()) {
      warn(
          fmt::format("a line is longer than {} MB and was read in parts; a trace across a cut may "
                      "be incomplete",
                      limits::kLineBytes >> 20));
    }
    if (assembler_.dropped_halves() > 0) {
      warn(
          fmt::format("more traces are interleaved than can be held at once, so some are cut "
                      "short, and {} parts of them are left out.\n"
                      "  Give each rank a file of its own: mpirun --output-filename DIR, or srun "
                      "--output=%t.log",
                      assembler_.dropped_halves()));
    }
    return std::move(outlet_.summary());
  }

 private:
  void warn(std::string warning) { outlet_.summary().warnings.push_back(std::move(warning)); }

  void gap() {
    unwrapper_.drain();
    assembler_.gap();
  }

  Scanner::Shortcut read_storm(std::string_view text) {
    if (keeps_apart_) return {};
    storm_text_ = text;
    const size_t taken = storm_.read(text, scanner_.offset(), assembler_.traces_begun());
    unwrapper_.pass_over(text.substr(0, taken));
    return {taken, storm_.wants_more()};
  }

  void read_stencilled(const Stencil& stencil, const Stencil::Filling& filling) {
    Draft& draft = stencilled_;
    stencil.read(filling, draft);
    const auto position_at = [&](size_t offset) {
      const std::string_view passed =
          storm_text_.substr(0, filling.text.data() + offset - storm_text_.data());
      storm_text_.remove_prefix(passed.size());
      return scanner_.pass(passed);
    };
    // Only a trace that names no process is known by its place, and finding that takes time.
    if (const Event& event = draft.crash.event; event.host.empty() || !event.pid) {
      const auto [opening, last_frame] = stencil.key_lines(filling);
      draft.opening = position_at(std::min(opening, last_frame));
      draft.position = position_at(last_frame);
      draft.writer = writer_of(draft.prefix);
    }
    draft.end =
        scanner_.offset() + (filling.text.data() + filling.text.size() - storm_text_.data());
    outlet_.add(draft);
  }

  Outlet outlet_;
  Assembler assembler_{[this](Draft& draft) {
    mark_uncertain_frames(draft);
    outlet_.add(draft);
  }};
  Unwrapper unwrapper_{assembler_};
  Scanner scanner_{{.line = std::bind_front(&Unwrapper::add, &unwrapper_),
                    .shortcut = std::bind_front(&Pipeline::read_storm, this),
                    .gap = [this] { gap(); }}};
  Exports exports_{scanner_, unwrapper_, [this] { gap(); }};
  Storm storm_{{.settle =
                    [this](const Format& format) {
                      unwrapper_.drain();
                      return assembler_.settle(format);
                    },
                .report = std::bind_front(&Pipeline::read_stencilled, this)}};
  std::string_view storm_text_;  ///< What the scanner has yet to pass.
  Draft stencilled_;             ///< It keeps its memory from one report to the next.
  std::optional<std::chrono::steady_clock::time_point> paused_at_;
  size_t sniffed_ = 0;
  bool is_binary_ = false;
  bool keeps_apart_ = false;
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
void Parser::read_as_one_job() { pipeline_->read_as_one_job(); }
void Parser::keep_values() { pipeline_->keep_values(); }
void Parser::limit_memory(size_t bytes) { pipeline_->limit_memory(bytes); }
Parser::Backlog Parser::backlog() const { return pipeline_->backlog(); }
ParseSummary Parser::finish() { return pipeline_->finish(); }

}  // namespace crashfold
