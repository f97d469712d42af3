#include "parser/prefix.h"

#include <algorithm>

#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

/// Takes a name or number off `text`. Hosts and containers have dashes in theirs.
std::string_view take_word(std::string_view& text) {
  size_t size = 0;
  while (size < text.size() &&
         (is_word(text[size]) ||
          (size > 0 && text[size] == '-' && size + 1 < text.size() && is_word(text[size + 1])))) {
    ++size;
  }
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

bool has_digit(std::string_view word) { return std::ranges::any_of(word, is_digit); }

}  // namespace

std::optional<size_t> prefix_like(std::string_view example, std::string_view line) {
  std::string_view rest = line;
  // A short prefix, such as "E" or "stderr:", would otherwise fit any line's first word.
  const bool any_word = has_digit(example) && example.size() >= 8;
  while (!(example = trim_left(example)).empty()) {
    rest = trim_left(rest);
    if (is_word(example.front())) {
      const std::string_view want = take_word(example);
      const std::string_view got = take_word(rest);
      const bool fits = is_digit(want.front())
                            ? has_digit(got)
                            : want == got || (!got.empty() && any_word) ||
                                  (has_digit(want) && has_digit(got) && want[0] == got[0]);
      if (!fits) return std::nullopt;
    } else if (!consume(rest, example.substr(0, 1))) {
      return std::nullopt;
    } else {
      example.remove_prefix(1);
    }
  }
  return line.size() - rest.size();
}

std::string writer_of(std::string_view prefix) {
  static const Pattern changing(
      R"((?:\d{2,4}[-/]\d\d[-/]\d\d[T _-]?|[A-Z][a-z]{2} +\d\d? |\b[IWEF]\d{4,8} )?)"
      R"(\d\d?:\d\d:\d\d(?:[.,:]\d+)?|\b\d+\.\d{3,}\b[^.]|\d{9,}|\.[a-z]{1,3}:\d+|\b\d+(?:\.\d+)?m?s\b)"
      R"(|\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b|\s)");
  prefix = trim(prefix);
  // An editor's or a CI page's line numbers.
  if (prefix.ends_with('|') && parse_number(trim(prefix.substr(0, prefix.size() - 1)))) return "";
  return prefix.size() < 8 ? std::string(prefix) : changing.replace(prefix, "");
}

bool counts_on(std::string_view earlier, std::string_view later) {
  const auto number_in = [](std::string_view text) {
    text = text.substr(0, text.find_last_of("0123456789") + 1);
    return parse_number(text.substr(text.find_last_not_of("0123456789") + 1));
  };
  const auto number = number_in(earlier);
  return number && number_in(later) == *number + 1 && prefix_like(earlier, later);
}

void read_prefix(std::string_view prefix, Event& event) {
  static const Pattern rank(
      R"((?i)\[(?:rank[ :]?|default|[\w.@-]+,)(\d+)\]|(?:^|\s)(?:(\d+):|\[(\d+)\](?:PETSC ERROR:|<std\w+>:)?)\s*$)");
  static const Pattern syslog(
      R"(\d\d:\d\d:\d\d\S* ([\w.-]+) (?:[\w.@-]+\[\d+\]:|kernel:|\S+ [\d-]+ \S+ [-\[]))");
  if (prefix.empty()) return;
  if (const Match found = event.rank ? Match() : rank.search(prefix)) {
    event.rank = parse_number(std::max({found[1], found[2], found[3]}));
  }
  if (event.host.empty()) event.host = syslog.search(prefix)[1];
}

bool is_quoted(std::string_view lead) {
  static const Pattern quoting(
      R"(^\s*(?://|/?\*\s|#\s|[-+o.]\s|\.\. |\(|\d{5,}\s)|["`]|\s'|\w\([^)]*$|\s//\s|/\*|(?:\b[A-Za-z]?[a-z]+|[,=('])\s*$)"
      R"(|\b[a-z]+ [a-z]+ [a-z]+\b)");
  return !lead.empty() && quoting.occurs_in(lead);
}

size_t label_length(std::string_view line) {
  static const Pattern label(R"(^(\s*\d+:|\[\d+\]|\[rank\d+\]:) )");
  return label.search(line)[1].size();
}

}  // namespace crashfold
