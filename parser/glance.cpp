#include "parser/glance.h"

#include <algorithm>

#include "parser/decode.h"
#include "parser/formats/guess.h"
#include "parser/guesser.h"
#include "parser/last_words.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t npos = std::string_view::npos;
/// A longer line may be a flattened text, which only a full reading can judge.
constexpr size_t kLongestLine = 4096;

struct Sight {
  bool is_announced = false;
  int frames = 0;

  bool is_telling(std::string_view line) {
    const MarkerHits markers = find_markers(line);
    frames += static_cast<int>(looks_like_frame(line, is_announced));
    is_announced |= markers.readers.any() && formats::announces_stack(line);
    return markers || tells_of_death(line, markers) || frames > 1 || (frames > 0 && is_announced);
  }
};

}  // namespace

Glance glance(std::string_view text, size_t marker, bool has_ended) {
  const size_t floor = marker - std::min(marker, kLongestLine);
  const size_t newline_above = text.substr(floor, marker - floor).rfind('\n');
  if (newline_above == npos && marker >= kLongestLine) return {Glance::telling};
  size_t start = newline_above == npos ? 0 : floor + newline_above + 1;
  size_t first_end = 0;
  Sight sight;
  for (size_t lines = 0; lines <= Guesser::kReach + 1 && start <= text.size(); ++lines) {
    const std::string_view rest = text.substr(start, kLongestLine);
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (line.size() == kLongestLine)
      return lines == 0 ? Glance{Glance::telling} : Glance{Glance::harmless, first_end};
    if (line.size() == rest.size() && !has_ended) return {Glance::undecided};
    if (lines == 0) first_end = start + line.size();
    const std::optional<std::string> decoded = decode(line);
    if (decoded ? std::ranges::any_of(split(*decoded, '\n'),
                                      [&](auto part) { return sight.is_telling(unquoted(part)); })
                : sight.is_telling(unquoted(line))) {
      return {Glance::telling};
    }
    start += line.size() + 1;
  }
  return {Glance::harmless, first_end};
}

}  // namespace crashfold
