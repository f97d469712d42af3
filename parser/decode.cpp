#include "parser/decode.h"

#include <algorithm>
#include <array>
#include <utility>

#include "parser/markers.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

constexpr size_t npos = std::string_view::npos;

using Replacement = std::pair<std::string_view, std::string_view>;

/// Replaces each text in `table`, in one pass.
template <size_t N>
std::string replace_all(std::string_view text, const std::array<Replacement, N>& table) {
  std::array<bool, 256> starts{};
  for (const auto& [from, to] : table) starts[static_cast<unsigned char>(from[0])] = true;
  std::string result;
  while (!text.empty()) {
    auto found = table.end();
    if (starts[static_cast<unsigned char>(text[0])]) {
      found = std::ranges::find_if(table, [&](auto& row) { return text.starts_with(row.first); });
    }
    result.append(found == table.end() ? text.substr(0, 1) : found->second);
    text.remove_prefix(found == table.end() ? 1 : found->first.size());
  }
  return result;
}

/// Strings as JSON, Python, C and Go spell them, possibly cut off or nested in one another.
std::string unescape(std::string_view text) {
  static constexpr auto kEscapes = std::to_array<Replacement>({
      {R"(\\)", R"(\)"},   {R"(\n)", "\n"},       {R"(\r)", "\r"},       {R"(\t)", "\t"},
      {R"(\")", "\""},     {R"(\')", "'"},        {R"(\/)", "/"},        {R"(\x1b)", "\x1b"},
      {R"(\033)", "\x1b"}, {R"(\u001b)", "\x1b"}, {R"(\u001B)", "\x1b"}, {R"(\u003c)", "<"},
      {R"(\u003e)", ">"},  {R"(\u003C)", "<"},    {R"(\u003E)", ">"},    {R"(\u0026)", "&"},
      {R"(\u0027)", "'"},  {R"(\u0022)", "\""},   {R"(\u003d)", "="},    {R"(\u0009)", "\t"},
      {R"(\u000a)", "\n"}, {R"(\u00a0)", " "},
  });
  return replace_all(text, kEscapes);
}

/// Splits a JSON log record or notebook line into its strings that hold text, each on its own line.
std::optional<std::string> text_in_json(std::string_view line, std::string& time) {
  static const Pattern time_key("(?i)^[@_]?(?:time|timestamp|ts|date)$");
  static const Pattern record(R"re(^[^{"]*\{\s*"[^"]+"\s*:|^\s*(?:"[^"]+":\s*)?".*",?\s*$)re");
  static const Pattern string(R"re((?:"([^"\\]*)"\s*:\s*)?"((?:[^"\\]|\\.)*)(?:"|\\?$))re");
  static const Pattern message_key("(?i)^(?:log|_?msg|message|text|textPayload|line|body|output)$");
  if (!record.occurs_in(line)) return std::nullopt;
  std::optional<std::string> text;
  for (Match field = string.search(line); field; field = string.search(line, field.end)) {
    const std::string value = unescape(field[2]);
    if (time_key.occurs_in(field[1])) time = value + ' ';
    const bool is_list_item = field[1].empty() && trim_left(line).starts_with('"');
    if (is_list_item || message_key.occurs_in(field[1]) || find_markers(value) ||
        contains(value, "\n")) {
      text = (text ? *text + '\n' : "") + value.substr(0, value.size() - value.ends_with('\n'));
    }
  }
  return text;
}

/// Whether `\n` stands for line breaks here, rather than in a Windows path or a quoted argument.
bool has_escaped_lines(std::string_view line) {
  static const Pattern windows_path(R"([A-Za-z]:\\[^\\nt])");
  const size_t first = line.find("\\n");
  if (first == npos || windows_path.occurs_in(line.substr(0, first))) return false;
  return find_markers(unescape(line.substr(first))).count > 0;
}

std::string without_colours(std::string_view text) {
  // Pasting often drops the escape byte, or shows it as ^[ or a replacement character.
  static const Pattern code(
      R"((?:\x1b|\^\[|\xe2\x90\x9b|\xef\xbf\xbd)\[[0-9;?]*[A-Za-z]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\))"
      R"(|\x1b\([AB0]|\[[0-9;]{1,12}m\b|\[(?:[01]|[01];[39][0-7]|[39][0-9])m)");
  return code.replace(text, "");
}

std::string without_markup(std::string_view text) {
  static const Pattern link(R"(\[([^\[\]]{1,200})\]\(https?://[^)\s]+\))");
  static const Pattern tag(R"(</?(?:pre|code|span|div|b|i|tt|font|a)(?: [a-z-]+="[^"]*")*>)");
  static constexpr auto kSpellings = std::to_array<Replacement>({
      {"&lt;", "<"},   {"&gt;", ">"},    {"&amp;", "&"},   {"&quot;", "\""}, {"&#34;", "\""},
      {"&#39;", "'"},  {"&#039;", "'"},  {"&#x27;", "'"},  {"&apos;", "'"},  {"&#96;", "`"},
      {"&#x60;", "`"}, {"&#43;", "+"},   {"&#x2F;", "/"},  {"&#91;", "["},   {"&#93;", "]"},
      {"&nbsp;", " "}, {"&#160;", " "},  {"<br>", "\n"},   {"<br/>", "\n"},  {"<br />", "\n"},
      {"\u00a0", " "}, {"\u201c", "\""}, {"\u201d", "\""}, {"\u2018", "'"},  {"\u2019", "'"},
      {"\ufeff", ""},  {"\u200b", ""},   {"\r\n", "\n"},   {"\r", "\n"},     {{"\0", 1}, ""},
  });
  std::string result(text);
  if (contains(result, "](http")) result = link.replace(result, R"(\1)");
  if (contains(result, "</") || contains(result, "<pre")) result = tag.replace(result, "");
  return replace_all(result, kSpellings);
}

/// Most lines have none of the bytes that any decoding starts from.
bool may_need_decoding(std::string_view line) {
  static constexpr auto kSuspect = [] {
    std::array<std::uint8_t, 256> table{};
    for (const unsigned char c : std::string_view("\0\r\x1b\\\"&^#<\xc2\xe2\xef", 12)) table[c] = 1;
    return table;
  }();
  std::uint8_t suspect = 0;
  for (const unsigned char c : line) suspect |= kSuspect[c];
  return suspect != 0 || contains(line, "](") || contains(line, "0m");
}

}  // namespace

std::optional<std::string> decode(std::string_view line, std::string* record_time) {
  if (!may_need_decoding(line)) return std::nullopt;
  static constexpr auto kSyslogEscapes = std::to_array<Replacement>(
      {{"#012", "\n"}, {"#011", "\t"}, {"#015", "\r"}, {"#033", "\x1b"}});

  while (line.ends_with('\r') || line.ends_with("^M"))
    line.remove_suffix(line.back() == 'M' ? 2 : 1);
  std::string text(line);
  std::string unwanted;
  if (contains(line, "\""))
    text = text_in_json(line, record_time ? *record_time : unwanted).value_or(text);
  for (int depth = 0; depth < 3 && has_escaped_lines(text); ++depth) text = unescape(text);
  // "#012 " alone is a frame's number, zero-padded.
  static const Pattern numbered(R"(^\s*#01\d[ :])");
  if (contains(text, "#01") && !numbered.occurs_in(text)) {
    text = replace_all(text, kSyslogEscapes);
  }
  if (contains(text, "[")) text = without_colours(text);
  return without_markup(text);
}

std::string_view unquoted(std::string_view line) {
  while (trim_left(line).starts_with('>')) {
    line = trim_left(line).substr(1);
    consume(line, " ");
  }
  return line;
}

}  // namespace crashfold
