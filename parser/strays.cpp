#include "parser/strays.h"

#include <algorithm>

#include "parser/cause.h"
#include "parser/limits.h"
#include "parser/stamp.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kKept = 256;  // Every rank may print its message before any prints its trace.
constexpr size_t kLinesAbove = 20;

}  // namespace

void Strays::add(const Line& line, const Reading& reading, std::string_view text,
                 std::uint64_t number) {
  // In flattened text, the message is at the end of all that went before.
  text.remove_prefix(text.size() - std::min(text.size(), limits::kMessageBytes));
  if (lines_.size() == kKept) lines_.pop_front();
  lines_.push_back({.line = {.text = std::string(reading.prefix).append(text), .tag = line.tag},
                    .body_start = reading.prefix.size(),
                    .writer = reading.writer,
                    .number = number});
}

std::string Strays::stamped_line(const std::string& writer, std::uint64_t number) const {
  constexpr size_t kStampWithin = 80;
  if (lines_.empty() || lines_.back().number + 1 < number) return "";
  const Stray& above = lines_.back();
  const bool is_own = writer.empty() || above.writer == writer;
  return is_own && find_stamp(std::string_view(above.line.text).substr(0, kStampWithin))
             ? above.line.text
             : "";
}

void Strays::resplit(const Recognizer& recognizer) {
  Reading parts;
  for (Stray& stray : lines_) {
    recognizer.split(stray.line, parts);
    stray.body_start = parts.prefix.size();
    stray.writer = parts.writer;
  }
}

bool Strays::has_lines_of(const std::string& writer) const {
  return std::ranges::count(lines_, writer, &Stray::writer) > 0;
}

void Strays::forget(const std::string& writer) {
  std::erase_if(lines_, [&](const Stray& stray) { return stray.writer == writer; });
}

size_t Strays::read_preamble(Draft& draft) {
  std::vector<size_t> own;
  for (size_t i = lines_.size(); i-- > 0 && own.size() < kLinesAbove;) {
    // A logger may add its prefix to the trace, or to the message alone.
    const std::string& writer = lines_[i].writer;
    if (writer == draft.writer || (writer.empty() && !draft.writer.starts_with('['))) {
      own.push_back(i);
    }
  }
  if (own.empty()) return 0;
  std::vector<std::string_view> texts;
  texts.reserve(own.size());
  for (const size_t i : own) {
    texts.push_back(trim(std::string_view(lines_[i].line.text).substr(lines_[i].body_start)));
  }
  std::ranges::reverse(texts);

  size_t spanned = 0;
  if (draft.format->read_preamble) spanned = draft.format->read_preamble(texts, draft.preamble);
  spanned = std::max(spanned, read_last_words(texts, draft.preamble));
  for (const std::string_view text : std::span(texts).last(spanned)) {
    draft.crash.text.append(text).push_back('\n');
  }
  for (const size_t i : std::span(own).first(spanned)) {
    lines_.erase(lines_.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return spanned;
}

}  // namespace crashfold
