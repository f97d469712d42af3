#include "parser/recognizer.h"

#include <algorithm>

#include "parser/assembler.h"
#include "parser/catalog.h"
#include "parser/prefix.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kMaxShapes = 4;
constexpr size_t kMaxPrefixBytes = 400;

}  // namespace

void Recognizer::split(const Line& line, Reading& reading) const {
  const std::string_view text = line.text;
  size_t length = 0;
  for (const std::string& example : prefixes_) {
    length = std::max(length, prefix_like(example, text).value_or(0));
  }
  reading.prefix = text.substr(0, length);
  reading.body = trim_right(text.substr(length));
  reading.writer = line.tag;
  if (length > 0) reading.writer += writer_of(reading.prefix);
  if (length == 0 && line.continues) reading.writer = last_writer_;
}

void Recognizer::read(const Line& line, Reading& reading) const {
  split(line, reading);
  if (read_body(line, reading) || reading.prefix.empty()) return;
  // What looked like a prefix may be grammar: "3:" is srun's label and Rust's frame number.
  Reading whole{.body = trim_right(line.text), .writer = line.tag};
  if (read_body(line, whole) && whole.piece.index && whole.piece.column < reading.prefix.size() &&
      !assembler_.has_open_trace(reading.writer)) {
    reading = std::move(whole);
  }
}

bool Recognizer::read_body(const Line& line, Reading& reading) const {
  const auto formats = catalog().formats();
  const auto try_format = [&](const Format* format) {
    if (reading.format != nullptr) reading.piece = {};
    reading.format = format;
    return format->read(reading.body, assembler_.open_trace(*format, reading.writer),
                        reading.piece);
  };
  const auto has_marker = [&](const Format* format) {
    return line.markers.readers[std::ranges::find(formats, format) - formats.begin()];
  };
  if (!reading.body.empty()) {
    // Formats look alike, so the one being read goes first, unless it is the catch-all.
    const Format* current = assembler_.current_format(reading.writer);
    if (current == &guessed_format()) current = nullptr;
    const bool goes_first =
        current != nullptr && current != formats.back() && (current->leads || has_marker(current));
    if (goes_first && try_format(current) &&
        (!reading.piece.guessed || assembler_.awaits_frame_text(reading.writer))) {
      return true;
    }
    // Many formats put "at FILE:LINE" under a frame, and it is a whole frame in others.
    if (!goes_first && current != nullptr && trim_left(reading.body).starts_with("at ") &&
        try_format(current) && reading.piece.kind == Piece::location) {
      return true;
    }
    const Format* catch_all = formats.back();
    for (size_t i = 0; line.markers && i + 1 < formats.size(); ++i) {
      if (line.markers.readers[i] && formats[i] != current && try_format(formats[i])) return true;
    }
    if (!goes_first && current != nullptr && try_format(current) && !reading.piece.guessed)
      return true;
    if (current != catch_all && has_marker(catch_all) && try_format(catch_all)) return true;
    if (current != nullptr && try_format(current)) return true;
  }
  if (reading.format != nullptr) reading.piece = {};
  reading.format = nullptr;
  return false;
}

bool Recognizer::may_be_described(const Line& line) const {
  const Format* current = assembler_.current_format(last_writer_);
  const size_t described = catalog().formats().size() - coded_formats().size();
  return (current != nullptr && current->leads) ||
         (line.markers.readers << (kMostReaders - described)).any();
}

bool Recognizer::learn_prefix(const Reading& reading, std::string_view neighbour) {
  const std::string_view prefix =
      trim_right({reading.prefix.empty() ? reading.body.data() : reading.prefix.data(),
                  reading.prefix.size() + reading.piece.column});
  if (prefix.size() > kMaxPrefixBytes || !prefix_like(prefix, neighbour)) return false;
  if (prefixes_.size() == kMaxShapes) prefixes_.erase(prefixes_.begin());
  prefixes_.emplace_back(prefix);
  return true;
}

}  // namespace crashfold
