#include "parser/formats/any_frame.h"

#include <algorithm>
#include <array>
#include <utility>

#include "parser/formats/native_frame.h"
#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

constexpr size_t kLongestFrame = 4000;
constexpr int kMostPlainWords = 3;
constexpr char kTaken = '\1';

/// Most lines of a log have none of a frame's parts, and one pass tells.
bool has_a_part(std::string_view line) {
  static const Pattern part(
      R"(0x[0-9a-fA-F]{4}|\[0x0\]|[0-9a-fA-F]{8}|\.[A-Za-z]\w*"?(?:[:(#]|, | )\d|\b[Ll]ine[ ,]+\d|\w::\w|\bat \S|\bin [`'\w]|\.so\b|\w\()"
      R"(|(?:^|\s)[#\[]?\d+[\].:)#]? +[A-Za-z_])");
  return line.size() <= kLongestFrame && part.occurs_in(line);
}

/// Without all that stands in brackets or quotes.
std::string outside_brackets(std::string_view text) {
  std::string outside;
  int depth = 0;
  for (const char c : text) {
    depth += static_cast<int>(contains("(<[{", {&c, 1}));
    if (depth == 0) outside += c;
    depth -= static_cast<int>(contains(")>]}", {&c, 1}) && depth > 0);
  }
  return outside;
}

bool is_something_else(std::string_view text) {
  static const Pattern assignment(" [-+|&]?= ");
  static const Pattern other(
      R"([\d)]: (?:(?:fatal )?(?:[Ww]arning|[Ee]rror|[Nn]ote|remark)(?: \w+)?:|Failure|undefined reference|multiple definition| +required (?:from|by)))"
      R"(|included from|inlined from|(?:[;{]|\\)$|^(?://|/\*|\* |#\s*(?:include|define|if))|^(?:return|if|for|while|def|import)\b|\s//\s)");
  if (contains(text, "= ") && assignment.occurs_in(outside_brackets(text))) return true;
  return other.occurs_in(text);
}

/// Blanks out the first match, and gives its groups.
std::optional<std::array<std::string, 3>> take(const Pattern& pattern, std::string& text) {
  const Match found = pattern.search(text);
  if (!found) return std::nullopt;
  std::array groups{std::string(found[1]), std::string(found[2]), std::string(found[3])};
  text.replace(found.start, found.end - found.start, 1, kTaken);
  return groups;
}

bool take_source(std::string& text, Frame& frame) {
  static const Pattern file_first(
      R"re((?:\{file,|file ?)?["']?((?:file://|[A-Za-z]:[\\/]|package:|dart:)?[\w./\\~@+-]*\w\.[A-Za-z]\w{0,5})["']?(?: \(inlined\))?)re"
      R"re((?::(?:line )?|\(|#| |,? \(?[Ll]ines? |, |\},\{line,| : )(\d{1,6})\b(?:[:,] ?\d+\b|, characters [\d-]+)*)re");
  static const Pattern line_first(
      R"re([Ll]ine:? +(\d{1,6}),? (?:of|in)(?: file)? ["']?([\w./\\~@+-]*\w\.[A-Za-z]\w{0,5})\b["']?)re");
  static const Pattern no_source(
      R"(\.(?:so|dll|exe|dylib|com|org|net|io|local|txt|log|json|md|o|a)$|^//)");
  // Without a colon or the word "line", it may as well be a method and its argument.
  static const Pattern plain(
      R"(:\d|[Ll]ine|\.(?:[cdfhmvFR]|cc|cpp|cxx|hpp|[fF]\d\d|for|nim|pas|pp|php|cs|dart|swift|ad[bs]|lua|tcl|js|py|mm)(?:[(# ]|, | : )\d)");
  if (!plain.occurs_in(text)) return false;
  std::string rest = text;
  auto parts = take(line_first, rest);
  if (parts) {
    std::swap((*parts)[0], (*parts)[1]);
  } else {
    parts = take(file_first, rest);
  }
  if (!parts || no_source.occurs_in((*parts)[0])) return false;
  set_source(frame, (*parts)[0], (*parts)[1]);
  text = std::move(rest);
  return true;
}

/// Takes the address, the module and the offset. Returns how many of them there were.
int take_code_place(std::string& text, Frame& frame, bool has_index) {
  static const Pattern offset(
      R"(\+ ?(0x[0-9a-fA-F]+|\d+\b)(?:/0x\w+)?|[Oo]ffset (0x[0-9a-fA-F]+))");
  static const Pattern address(
      R"((?:^|[\s\[(@<$]|pc=)(0x[0-9a-fA-F]{6,16}|0x0|[0-9a-f]{12,16}|[0-9A-F]{16}|[0a-f][0-9a-f]{7})(?:$|[\s\])>:,]))");
  static const Pattern module(
      R"(([\w./\\~+-]*\w\.(?:so[.\d]*|dylib|dll|exe)\b|(?:^|[\s(\[]|\b)\.{0,2}/[\w.+-]+(?:/[\w.+-]+)+|^\.?/[\w.+-]+)|([\w.-]+)[!`]\b)");
  const auto moved = take(offset, text);
  const auto absolute = take(address, text);
  const auto object = take(module, text);
  // A program's bare name may stand before the address, as a column of its own.
  static const Pattern column(R"(^\x01? *([\w.-]+) *\x01)");
  if (absolute && !object && !moved && has_index && frame.line == 0 && !contains(text, "[\1") &&
      !contains(text, "\1]"))
    frame.module = take(column, text).value_or(std::array<std::string, 3>())[0];
  // A sum is an offset only in hex, or beside a number, an address or a module.
  if (moved && !absolute && !object && !has_index && !contains((*moved)[0] + (*moved)[1], "0x"))
    return 0;
  if (moved) {
    const std::string& digits = std::max((*moved)[0], (*moved)[1]);
    frame.symbol_offset =
        digits.starts_with("0x") ? parse_hex(digits) : parse_number<Address>(digits);
  }
  if (absolute) frame.address = parse_hex((*absolute)[0]);
  if (object) {
    frame.module = std::max((*object)[0], (*object)[1]);
    frame.module.erase(0, frame.module.find_first_not_of(" \t(["));
  }
  return static_cast<int>(moved.has_value()) + static_cast<int>(absolute.has_value()) +
         static_cast<int>(object.has_value());
}

/// Reads the function among what is left. Returns its evidence, or nothing if that is a sentence.
std::optional<int> read_function(const std::string& text, Frame& frame, bool& is_call) {
  static const Pattern quoted(
      R"re(\b(?:in|function|method|procedure|routine|upvalue|local|field) [`'"]([^'"]+)['"])re");
  static const Pattern linking(
      R"((?i)(?:^|[\s\x01])(?:at|in|from|by|called|(?:re-)?raised|function|procedure|(?:sub)?routine|near|file|pc|inlined|primitive operation|error occurred)\b:?)");
  static const Pattern name(R"([A-Za-z_~<{\\$][^\x01]*[\w)>}!?']|[A-Za-z_]\b)");
  static const Pattern type_word(
      R"(\b(?:const|unsigned|signed|long|short|int|void|bool|char|double|float|static|virtual|auto)\b|\S*(?:::|[._])\S*|[^A-Za-z\s])");
  static const Pattern values(R"(\((?:[^()]*['"=$]|\d|[^()]*, \d).*|\[[0-9a-f]{8,}\].*)");
  static const Pattern spelt(R"(\w(?:::|->|\(|[.:#][A-Za-z_<])|^_Z)");
  if (const Match found = quoted.search(text)) {
    frame.symbol = found[1];
    return 1;
  }
  const std::string unlinked = linking.replace(text, "\1");
  const std::string plain = type_word.replace(outside_brackets(unlinked), " ");
  if (std::ranges::count_if(split(plain, ' '), [](auto word) { return !word.empty(); }) >
      kMostPlainWords)
    return std::nullopt;
  std::string_view best;
  for (Match found = name.search(unlinked); found; found = name.search(unlinked, found.end)) {
    if (best.empty() || (!spelt.occurs_in(best) && spelt.occurs_in(found[0]))) best = found[0];
  }
  std::string symbol = values.replace(best, "");
  // What is left of a bracket that held the source or the module.
  while (std::ranges::count(symbol, ')') > std::ranges::count(symbol, '('))
    symbol.erase(symbol.rfind(')'));
  if (const size_t last = symbol.rfind(" ("); last != std::string::npos && last > 0)
    symbol.erase(last);
  set_symbol(frame, symbol);
  if (frame.symbol.empty()) return 0;
  is_call = trim_left(text).starts_with("at ") && contains(best, "(");
  const bool is_introduced =
      trim_left(text).starts_with("at ") || (unlinked != text && !contains(frame.symbol, " "));
  return static_cast<int>(spelt.occurs_in(best)) + static_cast<int>(is_introduced);
}

}  // namespace

std::string_view without_log_prefix(std::string_view line) {
  static const Pattern field(
      R"(^\s*(?:[IWEF]\d{4,8} [\d:. ]+ \S+\]|\d{2,4}[-/.]\d\d[-/.]\d{2,4}T?|[A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d \S+ [^\s:]+:|\d\d?:\d\d:\d\d\S*)"
      R"(|\[[^\]]*(?:\d\d:\d\d|\d\.\d{3}|[a-z]\d*:\d)[^\]]*\]:?|\[?(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|CRITICAL|[Ee]rror|critical|info)\]?:?\s)"
      R"(|\(EE\)|==\d+==|[|*-]\s|[A-Z]{3}\s|[\w-]+ +\| |\[[A-Za-z ]+\] |(?:\[ *\d+\])?\w+: (?:Error|Fatal|ERROR): ))");
  while (const Match found = field.search(line)) line.remove_prefix(found.end);
  return line;
}

std::optional<AnyFrame> read_any_frame(std::string_view line) {
  static const Pattern number(
      R"(^(?:\[\d+\] +|\d+  +)?(?:(?i:frame|depth)[ :#]*)?(?:[#\[(<] ?)?(?:\d+:)?(\d{1,3})(?:[\].:)#>]+(?:\s+|$)|\s+))");
  if (!has_a_part(line)) return std::nullopt;
  const std::string_view body = without_log_prefix(line);
  AnyFrame any{.column = line.size() - body.size()};
  if (is_something_else(trim(body))) return std::nullopt;
  std::string text(trim(body));
  if (const auto digits = take(number, text)) any.index = parse_number<int>((*digits)[0]);
  Frame& frame = any.frame;
  any.evidence =
      static_cast<int>(any.index.has_value()) + static_cast<int>(take_source(text, frame));
  any.evidence += take_code_place(text, frame, any.index.has_value());
  const std::optional<int> named = read_function(text, frame, any.is_call);
  if (!named) return std::nullopt;
  any.evidence += *named;
  if (frame.symbol.empty()) frame.offset = std::exchange(frame.symbol_offset, std::nullopt);
  const bool says_where =
      !frame.symbol.empty() || frame.address || frame.line > 0 || !frame.module.empty();
  return says_where && any.evidence > 0 ? std::optional(any) : std::nullopt;
}

}  // namespace crashfold::formats
