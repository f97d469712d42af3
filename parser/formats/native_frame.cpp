#include "parser/formats/native_frame.h"

#include <algorithm>
#include <array>

#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold::formats {
namespace {

constexpr size_t npos = std::string_view::npos;

/// Where the parenthesis opens that closes at the end of `text`.
size_t opening_parenthesis(std::string_view text) {
  int depth = 0;
  for (size_t i = text.size(); i-- > 0;) {
    if (text[i] == ')') ++depth;
    if (text[i] == '(' && --depth == 0) return i;
  }
  return npos;
}

/// Where the path starts that `text` ends with. It may hold blanks.
size_t start_of_path(std::string_view text) {
  const auto word_start = [&](size_t end) { return text.substr(0, end).find_last_of(" \t") + 1; };
  const size_t last_word = word_start(text.size());
  size_t start = last_word;
  for (int words = 0; words < 4 && start < text.size(); ++words) {
    if (text[start] == '/' || text.substr(start).starts_with("./")) return start;
    if (start < 2 || !is_word(text[start - 2])) break;
    start = word_start(start - 1);
  }
  return last_word;
}

/// A server that has set its title is printed by it: `redis-server *:6379 [cluster]`.
std::string_view without_title(std::string_view text) {
  static const Pattern title(R"([a-z] ((?:\*|[\d.]{7,15}|::1?|unixsocket):[\w/.]+(?: \[\w+\])?)$)");
  if (!contains(text, ":")) return text;
  const Match found = title.search(text);
  return found ? text.substr(0, found.start + 1) : text;
}

/// MariaDB runs addr2line on itself: `sql/item.cc:88(Item::fix(THD*))`.
std::optional<size_t> read_resolved(std::string_view before, std::string_view symbol,
                                    Frame& frame) {
  static const Pattern place(R"((\S*\.(?:[chS]|cc|cpp|ic|inl|yy|hpp|cxx)|\?\?):(\d+|\?)$)");
  const Match found = contains(before, ":") ? place.search(before) : Match();
  if (!found) return std::nullopt;
  set_symbol(frame, symbol);
  if (found[2] != "0") set_source(frame, found[1], found[2]);
  return found.start;
}

/// Reads `symbol+0x9`, `+0x6114` or nothing.
bool read_symbol(std::string_view text, Frame& frame) {
  if (text.starts_with("()+")) text.remove_prefix(2);  // Ceph's, for a function with no name.
  if (text.empty()) return true;
  const size_t plus = text.rfind('+');
  const auto offset = plus == npos ? std::nullopt : parse_hex(trim(text.substr(plus + 1)));
  if (!offset) {
    frame.symbol = text;  // Some programs demangle it and drop the offset.
    return text.starts_with("_Z") || contains(text, "(");
  }
  frame.symbol = trim(text.substr(0, plus));
  if (frame.symbol.starts_with("0x"))
    frame.symbol.clear();  // X.Org's, for where the module is loaded.
  (frame.symbol.empty() ? frame.offset : frame.symbol_offset) = offset;
  return true;
}

}  // namespace

std::optional<size_t> read_glibc_frame(std::string_view text, Frame& frame) {
  const size_t close = text.rfind(']');
  const size_t open = close == npos ? npos : text.rfind('[', close);
  if (open == npos) return std::nullopt;
  const std::string_view digits = text.substr(open + 1, close - open - 1);
  if (!digits.starts_with("0x") && digits != "(nil)") return std::nullopt;
  frame.address = digits == "(nil)" ? 0 : parse_hex(digits);
  if (!frame.address) return std::nullopt;

  text = text.substr(0, open);
  const bool has_symbol = trim_right(text).ends_with(')');
  if (has_symbol) {
    text = trim_right(text);
    const size_t parenthesis = opening_parenthesis(text);
    if (parenthesis == npos) return std::nullopt;
    const std::string_view symbol = text.substr(parenthesis + 1, text.size() - parenthesis - 2);
    text = text.substr(0, parenthesis);
    if (const auto column = read_resolved(text, symbol, frame)) return column;
    if (!read_symbol(symbol, frame)) return std::nullopt;
  }
  text = without_title(text);
  // Only a path can stand apart from what follows it; another word is a prefix or a number.
  const size_t path = start_of_path(trim_right(text));
  const std::string_view module = trim_right(text).substr(path);
  if (text != trim_right(text) && !contains(module, "/")) return text.size();
  frame.module = module;
  // glibc leaves the offset out where the load bias is 0.
  if (frame.offset == Address{0}) frame.offset.reset();  // Old releases print "+0x0" there.
  if (!module.empty() && frame.symbol.empty() && !frame.offset && *frame.address >> 32 == 0 &&
      !contains(module, ".so")) {
    frame.offset = frame.address;
  }
  return path;
}

std::optional<size_t> read_macos_frame(std::string_view text, Frame& frame, int& index) {
  static const Pattern columns(
      R"((?:^|\s)(\d{1,3}) +(\S+(?: \S+)?)\s+(0x[0-9a-f]{8,16})(?: (.*?) \+ (\d+))?(?: \((\S+):(\d+)\))?$)");
  const Match found = columns.search(text);
  if (!found) return std::nullopt;
  index = *parse_number<int>(found[1]);
  if (found[2] != "???") frame.module = found[2];
  frame.address = parse_hex(found[3]);
  if (!found[4].starts_with("0x") && found[4] != found[2]) set_symbol(frame, found[4]);
  const auto offset = parse_number<Address>(found[5]);
  if (!frame.symbol.empty()) frame.symbol_offset = offset;
  if (found[4] == found[2]) frame.offset = offset;
  set_source(frame, found[6], found[7]);
  return found.start;
}

std::optional<size_t> read_native_frame(std::string_view text, Frame& frame) {
  if (const auto column = read_glibc_frame(text, frame)) return column;
  frame = {};
  int index = 0;
  return read_macos_frame(text, frame, index);
}

void set_source(Frame& frame, std::string_view file, std::string_view line) {
  if (file.empty() || file.starts_with("??") || file == "<null>" || file == "Unknown" ||
      file == "<unknown>")
    return;
  frame.file = file;
  frame.line = parse_number<std::uint32_t>(line).value_or(0);
}

void set_symbol(Frame& frame, std::string_view symbol) {
  static constexpr std::array<std::string_view, 9> kUnknown{
      "??",     "???", "(unknown)", "<unknown>", "<unknown function>",
      "<null>", "n/a", "Unknown",   "(null)"};
  symbol = trim(symbol);
  // No name ends in a sum, so this is an offset.
  const size_t plus = symbol.find_last_not_of("0123456789");
  if (plus != npos && plus + 1 < symbol.size() && symbol[plus] == '+')
    symbol = trim(symbol.substr(0, plus));
  if (std::ranges::count(kUnknown, symbol) == 0 && !symbol.starts_with("___lldb_unnamed"))
    frame.symbol = symbol;
}

bool is_native_source(std::string_view file) {
  static const Pattern extension(R"(\.(?:[chCS]|cc|[ch]pp|cxx|cuh?|rs|[fF]90|tcc|inl)$)");
  return extension.occurs_in(file);
}

}  // namespace crashfold::formats
