#include "report/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "proto/pattern.h"

namespace crashfold::report {
namespace {

bool starts_code_point(char c) { return (c & 0xc0) != 0x80; }

/// The position of code point number `count`.
size_t advance(std::string_view text, size_t count) {
  size_t at = 0;
  while (at < text.size() && (!starts_code_point(text[at]) || count-- > 0)) ++at;
  return at;
}

}  // namespace

std::string Style::paint(Tone tone, std::string_view text) const {
  constexpr std::array kCodes{"", "2", "1", "1;31", "1;33"};
  if (!colour || tone == Tone::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<size_t>(tone)), text);
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return (c >= ' ' && c <= '~') || c == '\n'; })) {
    return std::string(text);
  }
  // The first alternative that fits wins, and only well-formed UTF-8 is put back.
  static const Pattern unsafe(
      R"(\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|)"
      R"(\xc2[\x80-\x9f]|\xe2\x80[\xa8-\xae]|\xe2\x81[\xa6-\xa9]|)"
      R"(([\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f]))"
      R"([\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2})|)"
      R"([\x00-\x08\x0b-\x1f\x7f-\xff])");
  return unsafe.replace(text, "\\1");
}

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return line;
}

size_t columns(std::string_view text) { return std::ranges::count_if(text, starts_code_point); }

std::string clip(std::string_view text, size_t width, Cut cut) {
  const size_t size = columns(text);
  if (size <= width || cut == Cut::never) return std::string(text);
  const size_t kept = std::max<size_t>(width, 1) - 1;
  return cut == Cut::end ? fmt::format("{}…", text.substr(0, advance(text, kept)))
                         : fmt::format("…{}", text.substr(advance(text, size - kept)));
}

}  // namespace crashfold::report
