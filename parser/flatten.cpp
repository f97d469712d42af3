#include "parser/flatten.h"

#include <algorithm>
#include <mutex>
#include <optional>

#include "parser/catalog.h"
#include "parser/decode.h"
#include "parser/format.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

struct Breaks {
  std::once_flag compiled;
  std::optional<Pattern> start;
  std::optional<Pattern> end;
};

const Breaks& breaks_of(size_t format_index) {
  static std::vector<Breaks> all(coded_formats().size());
  Breaks& breaks = all[format_index];
  std::call_once(breaks.compiled, [&] {
    const Format& format = *coded_formats()[format_index];
    if (!format.line_start.empty()) breaks.start.emplace(format.line_start);
    if (!format.line_end.empty()) breaks.end.emplace(format.line_end);
  });
  return breaks;
}

std::vector<size_t> grammar_cuts(std::string_view text, const MarkerHits& markers) {
  std::vector<size_t> cuts;
  const auto cut_at = [&](const std::optional<Pattern>& pattern, size_t Match::* side) {
    if (!pattern) return;
    for (Match found = pattern->search(text); found; found = pattern->search(text, found.end)) {
      cuts.push_back(found.*side);
    }
  };
  const size_t first_coded = catalog().formats().size() - coded_formats().size();
  for (size_t i = 0; i < coded_formats().size(); ++i) {
    if (!markers.readers[first_coded + i]) continue;
    cut_at(breaks_of(i).start, &Match::start);
    cut_at(breaks_of(i).end, &Match::end);
  }
  std::ranges::sort(cuts);
  // What stands before the first line is its prefix, and blanks after the last are no line.

  const size_t last = trim_right(text).size();
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  if (!cuts.empty() && !find_markers(text.substr(0, cuts.front()))) cuts.erase(cuts.begin());
  std::erase_if(cuts, [&](size_t cut) { return cut >= last; });
  return cuts;
}

/// "3: 12  /lib/libc.so.6(+0x2724a) [0x7f3a1c22724a]": most lines of a storm, known without
/// patterns.
bool is_one_frame(std::string_view text) {
  const size_t address = text.find(") [0x");
  if (address == std::string_view::npos || text.find(']') != text.size() - 1) return false;
  const std::string_view numbers = text.substr(0, text.rfind(' ', address) + 1);
  return text.find(' ', address + 2) == std::string_view::npos &&
         std::ranges::all_of(numbers, [](char c) { return is_digit(c) || c == ' ' || c == ':'; });
}

/// Splits at each " >" that closes no template's argument list.
void split_at_quote_marks(std::string_view text, std::vector<std::string_view>& parts) {
  int depth = 0;
  size_t start = 0;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '<' && is_word(text[i - 1]) && !text.substr(0, i).ends_with("operator")) ++depth;
    if (text[i] != '>' || text[i - 1] == '-') continue;
    if (depth > 0) {
      --depth;
    } else if (text[i - 1] == ' ') {
      parts.push_back(unquoted(text.substr(start, i - 1 - start)));
      start = i;
    }
  }
  parts.push_back(unquoted(text.substr(start)));
}

}  // namespace

std::vector<std::string_view> unflatten(std::string_view text, const MarkerHits& markers) {
  if (is_one_frame(text)) return {text};
  std::vector<size_t> cuts = grammar_cuts(text, markers);
  if (cuts.empty()) return {text};
  // In quoted text, every line break left a mark; a lone " > " is a comparison.
  const bool quoted =
      2 * std::ranges::count_if(cuts,
                                [&](size_t cut) {
                                  return trim_right(text.substr(0, cut)).ends_with('>') ||
                                         trim_left(text.substr(cut)).starts_with('>');
                                }) >=
      std::ssize(cuts);
  cuts.push_back(text.size());
  std::vector<std::string_view> parts;
  size_t start = 0;
  for (const size_t cut : cuts) {
    const std::string_view part = text.substr(start, cut - start);
    quoted ? split_at_quote_marks(part, parts) : parts.push_back(part);
    start = cut;
  }
  std::erase_if(parts, [](std::string_view part) { return trim(part).empty(); });
  return parts;
}

}  // namespace crashfold
