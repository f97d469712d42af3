#include "parser/strays.h"

#include <algorithm>
#include <utility>

#include "parser/descriptions.h"
#include "parser/formats/guess.h"
#include "parser/last_words.h"
#include "parser/limits.h"
#include "parser/stamp.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kKept = 256;  // Every rank may print its message before any prints its trace.
constexpr size_t kLinesAbove = 20;
constexpr size_t kLinesOfLongMessage =
    100;  // An exception's text may list all that it would accept.

}  // namespace

void Strays::add(const Line& line, const Reading& reading, std::string_view text,
                 std::uint64_t number, DraftPtr death) {
  // In flattened text, the message is at the end of all that went before.
  text.remove_prefix(text.size() - std::min(text.size(), limits::kMessageBytes));
  if (lines_.size() == kKept) lines_.pop_front();
  lines_.push_back({.line = {.text = std::string(reading.prefix).append(text),
                             .tag = line.tag,
                             .position = line.position},
                    .body_start = reading.prefix.size(),
                    .writer = reading.writer,
                    .number = number,
                    .death = std::move(death)});
}

void Strays::read_stamp(Draft& draft, std::string_view prefix) const {
  constexpr size_t kStampWithin = 80;
  if (lines_.empty() || lines_.back().number + 1 < draft.first_line) return;
  const Stray& above = lines_.back();
  const bool is_own = draft.writer.empty() || above.writer == draft.writer;
  if (!is_own || !find_stamp(std::string_view(above.line.text).substr(0, kStampWithin)) ||
      find_stamp(prefix))
    return;
  draft.stamped_line = above.line.text;
  draft.top = above.line.position;
}

void Strays::resplit(const Recognizer& recognizer) {
  Reading parts;
  for (Stray& stray : lines_) {
    recognizer.split(stray.line, parts);
    stray.body_start = parts.prefix.size();
    stray.writer = parts.writer;
    if (stray.death) stray.death->writer = parts.writer;
  }
}

bool Strays::has_lines_of(const std::string& writer) const {
  return std::ranges::count(lines_, writer, &Stray::writer) > 0;
}

void Strays::forget(const std::string& writer) {
  std::erase_if(lines_, [&](const Stray& stray) { return stray.writer == writer; });
}

/// The nearest words that give a reason, and any below them that give only a signal or a thread.
size_t Strays::read_last_words(std::span<const size_t> own, Draft& draft) const {
  size_t spanned = 0;
  for (size_t i = 0; i < own.size(); ++i) {
    const Stray& stray = lines_[own[i]];
    const Draft* death = stray.death.get();
    if (death != nullptr && (death->is_witnessed || death->is_dropped))
      break;  // An earlier process's end.
    Piece words;
    if (death == nullptr ? !read_explanation(stray.body(), i == 0, words)
                         : death->first_line != stray.number)
      continue;
    const Cause& cause = death != nullptr ? static_cast<const Cause&>(death->crash) : words.cause;
    const bool has_reason = !draft.preamble.message.empty() || !draft.preamble.exception.empty();
    if (spanned > 0 && has_reason &&
        (i > spanned || !cause.message.empty() || !cause.exception.empty() ||
         !cause.signal.empty()))
      break;
    if (!cause.signal.empty() && spanned > 0) break;
    draft.preamble.complete_from(cause);
    if (death != nullptr) draft.preamble.complete_from({.fault = death->death->cause.fault});
    if (draft.crash.thread.empty())
      draft.crash.thread = death != nullptr ? death->crash.thread : words.thread;
    spanned = i + 1;
  }
  return spanned;
}

std::string_view Strays::running_test(std::span<const size_t> own) const {
  static const Pattern google_test(R"(^\[ (?:RUN {5} \] (\S+)| {6}OK \]| FAILED  \]| SKIPPED \]))");
  for (const size_t i : own) {
    const std::string_view text = lines_[i].body();
    if (const Match found = text.starts_with("[ ") ? google_test.search(text) : Match())
      return found[1];
  }
  return {};
}

size_t Strays::read_preamble(Draft& draft, bool takes_last_words, bool is_headless) {
  std::vector<size_t> own;
  const size_t most = draft.format->thrown.empty() ? kLinesAbove : kLinesOfLongMessage;
  for (size_t i = lines_.size(); i-- > 0 && own.size() < most;) {
    // A logger may add its prefix to the trace, or to the message alone.
    const std::string& writer = lines_[i].writer;
    if (writer == draft.writer || (writer.empty() && !draft.writer.starts_with('['))) {
      own.push_back(i);
    }
  }
  if (own.empty()) return 0;
  if (draft.crash.event.test.empty()) draft.crash.event.test = running_test(own);
  std::vector<std::string_view> texts;
  texts.reserve(own.size());
  for (const size_t i : own) texts.push_back(lines_[i].body());
  std::ranges::reverse(texts);

  size_t spanned = 0;
  if (draft.format->read_preamble) spanned = draft.format->read_preamble(texts, draft.preamble);
  if (takes_last_words)
    spanned = std::max(
        spanned,
        read_last_words(
            std::span(own).first(std::min(own.size(), std::max(kLinesAbove, spanned + 2))), draft));
  // The frames are in a known layout, but the program's own handler introduced them.
  if (spanned == 0 && is_headless &&
      std::ranges::any_of(std::span(texts).last(std::min<size_t>(texts.size(), 3)),
                          formats::announces_stack)) {
    Cause words;
    guessed_format().read_preamble(texts, words);
    draft.preamble.signal = words.signal;
  }
  for (const std::string_view text : std::span(texts).last(spanned)) {
    draft.crash.text.append(text).push_back('\n');
  }
  for (const size_t i : std::span(own).first(spanned)) {
    const Stray& stray = lines_[i];
    if (stray.line.position.offset < draft.top.offset) draft.top = stray.line.position;
    if (const DraftPtr& death = stray.death;
        death && !death->is_witnessed && !std::exchange(death->is_dropped, true)) {
      draft.last_words.push_back(death);
      draft.opening =
          death->opening;  // A log that ends below those words holds a part of this trace.
      draft.crash.quotes = death->crash.quotes;
    }
    lines_.erase(lines_.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return spanned;
}

}  // namespace crashfold
