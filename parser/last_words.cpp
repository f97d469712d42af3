#include "parser/last_words.h"

#include <algorithm>
#include <ranges>

#include "parser/building.h"
#include "parser/catalog.h"
#include "parser/prefix.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t kMostUnfinished = 256;

bool reads(const Death& death, std::string_view text, Piece& piece) {
  return std::ranges::any_of(death.lines, [&](const LinePattern& line) {
    return line.read(text, "", Piece::head, piece);
  });
}

bool is_telling(const Piece& piece) {
  const Cause& cause = piece.cause;
  return !piece.ranks.empty() || !(cause.signal + cause.code + cause.message + cause.fault).empty();
}

bool has_marker(const Death& death, std::string_view text) {
  return std::ranges::any_of(death.markers,
                             [&](std::string_view marker) { return holds_marker(text, marker); });
}

/// Null also where the first to read the line is one that only explains a stack.
const Death* find_death(std::string_view text, const MarkerHits& markers, Piece& piece) {
  const std::deque<Death>& deaths = catalog().deaths();
  if ((markers.readers >> catalog().bit_of_death(0)).none()) return nullptr;
  for (size_t i = 0; i < deaths.size(); ++i) {
    if (!markers.readers[catalog().bit_of_death(i)] || !reads(deaths[i], text, piece)) continue;
    const auto overrules = [&, other = Piece()](const Death& earlier) mutable {
      return !earlier.alone && has_marker(earlier, text) && reads(earlier, text, other);
    };
    return std::ranges::any_of(deaths | std::views::take(i), overrules) ? nullptr : &deaths[i];
  }
  return nullptr;
}

}  // namespace

DraftPtr LastWords::read(const Line& line, const Reading& reading, std::string_view text,
                         std::uint64_t number) {
  if (DraftPtr continued = read_more(line, reading, text)) {
    continued->last_line = number;
    return continued;
  }
  Piece piece;
  const Death* death = find_death(text, line.markers, piece);
  if (death == nullptr) return nullptr;
  const auto draft = std::make_shared<Draft>();
  begin(*draft, line, {&death->format, piece, reading.prefix, text, reading.writer});
  draft->death = death;
  draft->is_witnessed = death->witness;
  draft->position = line.position;
  draft->first_line = draft->last_line = number;
  draft->prefix.append(line.record_time).append(line.lead).append(line.tag).append(reading.prefix);
  draft->prefix.append(text.substr(0, piece.column + label_length(text.substr(piece.column))));
  keep_text(*draft, line, text, !death->needs_more || is_telling(piece));
  apply(piece, *draft, {});
  if (!death->more.empty()) unfinished_.push_back(draft);
  if (unfinished_.size() > kMostUnfinished) unfinished_.pop_front();
  return draft;
}

DraftPtr LastWords::read_more(const Line& line, const Reading& reading, std::string_view text) {
  std::erase_if(unfinished_, [](const DraftPtr& draft) {
    return draft->is_closed || draft->strays > draft->format->patience;
  });
  for (const DraftPtr& draft : std::views::reverse(unfinished_)) {
    if (draft->writer != reading.writer) continue;
    const std::vector<LinePattern>& more = draft->death->more;
    for (size_t i = 0; i < std::min<size_t>(more.size(), 32); ++i) {
      Piece piece;
      if ((draft->more_read >> i & 1) != 0 ||
          !more[i].read(text, line_above(draft.get()), Piece::detail, piece))
        continue;
      draft->more_read |= 1U << i;
      draft->strays = 0;
      keep_text(*draft, line, text, is_telling(piece));
      if (draft->is_witnessed && !piece.cause.signal.empty()) draft->crash.signal.clear();
      apply(piece, *draft, {});
      return draft;
    }
    ++draft->strays;
  }
  return nullptr;
}

bool tells_of_death(std::string_view text, const MarkerHits& markers) {
  Piece piece;
  return find_death(text, markers, piece) != nullptr && !is_quoted(text.substr(0, piece.column));
}

bool read_explanation(std::string_view text, bool is_right_above, Piece& piece) {
  return std::ranges::any_of(catalog().deaths(), [&](const Death& death) {
    return !death.alone && (death.markers.empty() ? is_right_above : has_marker(death, text)) &&
           reads(death, text, piece);
  });
}

}  // namespace crashfold
