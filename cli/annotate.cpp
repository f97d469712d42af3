#include "cli/annotate.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <map>
#include <set>

#include "cli/command.h"
#include "cli/console.h"
#include "parser/parser.h"
#include "proto/error.h"

namespace crashfold::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// After this long without a line of a trace, the parser stops waiting to look ahead,
constexpr Clock::duration kPause = 10ms;
/// and after this long, the trace counts as ended.
constexpr Clock::duration kSilence = 200ms;
constexpr size_t kBlockSize = 64 << 10;
constexpr size_t kMaxHeld = 8 << 20;
constexpr size_t kMaxWarnings = 50;

std::string describe(const Place& place) {
  std::string text = place.name.empty() ? "??" : place.name;
  if (place.line != 0) text += fmt::format(" at {}:{}", place.file, place.line);
  return report::one_line(text);
}

/// What symbolizing has added to a frame, innermost function first. Empty if nothing.
std::vector<std::string> news_of(const Frame& frame, const Frame& printed) {
  const bool has_new_name = printed.name.empty() && !frame.function.empty() &&
                            !printed.symbol.starts_with(frame.function);
  std::vector<std::string> news;
  if (!has_new_name && frame.line == printed.line && frame.inlined.empty()) return news;
  for (const Place& place : frame.inlined) news.push_back(describe(place));
  news.push_back(describe(frame));
  return news;
}

bool has_input(int fd, Clock::duration patience) {
  pollfd wanted{.fd = fd, .events = POLLIN};
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(patience).count();
  return poll(&wanted, 1, static_cast<int>(milliseconds)) != 0;
}

/// Passes one stream through.
class Annotator {
 public:
  Annotator(Symbolizer& symbolizer, std::set<std::string>& warned)
      : symbolizer_(symbolizer), warned_(warned) {
    parser_.keep_printings_apart();
  }

  /// Returns false if the stream couldn't be read to its end.
  bool run(int fd, const std::string& name) {
    std::vector<char> block(kBlockSize);
    std::string failure;
    for (;;) {
      release_while_waiting(fd);
      size_t size = 0;
      try {
        size = read_some(fd, block, name);
      } catch (const Error& error) {
        failure = error.what();
      }
      if (size == 0) break;
      held_.append(block.data(), size);
      parser_.feed({block.data(), size});
      if (held_.size() > kMaxHeld) parser_.flush();
      release();
    }
    parser_.finish();
    release();
    if (!failure.empty()) warn(failure);
    return failure.empty();
  }

 private:
  /// Only time spent waiting counts as silence, so a slow look-up or reader never cuts a trace.
  void release_while_waiting(int fd) {
    while (!held_.empty()) {
      const Clock::duration limit = silence_ < kPause ? kPause : kSilence;
      if (silence_ >= kPause) {
        silence_ < kSilence ? parser_.catch_up() : parser_.flush();
        release();
        if (held_.empty()) return;
        if (silence_ < kPause) continue;
      }
      const Clock::time_point start = Clock::now();
      if (has_input(fd, 0ms)) return;
      const bool is_ready = has_input(fd, std::max<Clock::duration>(limit - silence_, 0ms));
      silence_ += Clock::now() - start;
      if (is_ready) return;
    }
  }

  void add(Crash& crash) {
    std::vector<Frame> printed;
    for_each_frame(crash, [&](const Frame& frame) { printed.push_back(frame); });
    symbolizer_.symbolize({&crash, 1});
    auto before = printed.begin();
    for_each_frame(crash, [&](const Frame& frame) {
      std::vector<std::string> news = news_of(frame, *before++);
      // Where interleaved traces may have swapped frames, a line could be another process's.
      if (!news.empty() && frame.uncertain) news.front() += " (uncertain)";
      if (!news.empty() && frame.line_end.bytes >= written_) {
        notes_.emplace(frame.line_end.bytes, std::move(news));
      }
    });
    for (const std::string& warning : crash.warnings) {
      if (warned_.size() < kMaxWarnings && warned_.insert(warning).second) {
        warnings_.push_back(warning);
      }
    }
  }

  /// Writes all that stands before the first line that may yet turn out to be a frame.
  void release() {
    const Parser::Backlog backlog = parser_.backlog();
    if (std::exchange(last_in_trace_, backlog.last) < backlog.last) silence_ = {};
    size_t end = held_.size();
    if (backlog.first) {
      const size_t newline = std::max(*backlog.first, written_) - written_;
      end = std::string_view(held_).substr(0, newline).rfind('\n') + 1;
    }
    std::string out;
    size_t done = 0;
    while (!notes_.empty() && (!backlog.first || notes_.begin()->first < written_ + end)) {
      const auto note = notes_.extract(notes_.begin());
      size_t at = note.key() - written_;
      const bool is_crlf = at > 0 && held_[at - 1] == '\r';
      while (at > done && held_[at - 1] == '\r') --at;
      out.append(held_, done, at - done);
      done = at;
      append(out, note.mapped(), is_crlf ? "\r\n" : "\n");
    }
    out.append(held_, done, end - done);
    held_.erase(0, end);
    written_ += end;
    if (!out.empty()) print(out);
    for (const std::string& warning : std::exchange(warnings_, {})) warn(warning);
  }

  static void append(std::string& out, const std::vector<std::string>& news,
                     std::string_view newline) {
    out.append(kAnnotationMark).append(news.front());
    for (const std::string& caller : std::span(news).subspan(1)) {
      out += fmt::format("{}      {}inlined into {}", newline, kAnnotationMark, caller);
    }
  }

  Symbolizer& symbolizer_;
  std::set<std::string>& warned_;
  std::vector<std::string> warnings_;  ///< They follow the trace that they are about.
  Parser parser_{[this](Crash&& crash) { add(crash); }};
  std::uint64_t written_ = 0;                                     ///< Bytes of the stream.
  std::string held_;                                              ///< Those that follow.
  std::multimap<std::uint64_t, std::vector<std::string>> notes_;  ///< By where their lines end.
  std::uint64_t last_in_trace_ = 0;
  Clock::duration silence_{};  ///< Since that line.
};

}  // namespace

int annotate(const std::vector<std::string>& inputs, const SymbolPaths& paths) {
  Symbolizer symbolizer(paths);
  std::set<std::string> warned;
  int status = kDone;
  for (const std::string& name : inputs.empty() ? std::vector<std::string>{"-"} : inputs) {
    const bool is_standard = name == "-";
    const Descriptor file(is_standard ? dup(STDIN_FILENO)
                                      : open(name.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) warn(fmt::format("{}: {}", name, std::generic_category().message(errno)));
    if (!file ||
        !Annotator(symbolizer, warned).run(file.get(), is_standard ? "standard input" : name)) {
      status = kFailed;
    }
  }
  return status;
}

}  // namespace crashfold::cli
