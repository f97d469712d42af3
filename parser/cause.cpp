#include "parser/cause.h"

#include <array>

#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {
namespace {

/// The C++ expression that `text` begins with. glog puts only a blank between it and the message,
/// so it ends where one operand follows another.
std::string_view leading_expression(std::string_view text) {
  int depth = 0;
  size_t end = 0;
  for (; end < text.size() && text[end] != '\n'; ++end) {
    const char c = text[end];
    if (c == '"') end = std::min(text.find('"', end + 1), text.size() - 1);
    depth +=
        static_cast<int>(contains("([{", {&c, 1})) - static_cast<int>(contains(")]}", {&c, 1}));
    if (depth > 0 || end == 0) continue;
    const std::string_view rest = text.substr(end + 1);
    const char before = text[end - 1];
    if (c == ':' && before != ':' && !rest.starts_with(':')) break;
    const bool after_operand = is_word(before) || contains(")]\"'", {&before, 1});
    if (c == ' ' && after_operand &&
        (rest.empty() || !contains("=!<>&|+-*/%^?", rest.substr(0, 1)))) {
      break;
    }
  }
  return trim(text.substr(0, end));
}

std::string_view without_outer_parentheses(std::string_view text) {
  int depth = 0;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    depth += static_cast<int>(text[i] == '(') - static_cast<int>(text[i] == ')');
    if (depth == 0) return text;
  }
  return text.starts_with('(') && text.ends_with(')') ? text.substr(1, text.size() - 2) : text;
}

std::string_view failed_expression(std::string_view message) {
  static const Pattern quoted(R"([Aa]ssertion [`'"](.*?)['"] failed)");
  static const Pattern unquoted(R"((?:Check|[Aa]ssertion) failed: +)");
  if (const Match found = quoted.search(message)) return found[1];
  const Match found = unquoted.search(message);
  return found ? without_outer_parentheses(leading_expression(message.substr(found.end))) : "";
}

}  // namespace

size_t read_last_words(std::span<const std::string_view> lines, Cause& cause) {
  static const Pattern thrown(
      R"(terminate called after throwing an instance of '(.*?)'(?:\s+what\(\):\s*(.*))?$)"
      R"(|terminating (?:due to|with) uncaught exception of type ((?:[^: ]|::)+)(?:: (.*))?)");
  static const Pattern fatal(
      R"((?:\S+:\d+[:\]].*)?(?:[Aa]ssertion [`'"].*['"] failed|(?:Check|[Aa]ssertion) failed: ).*)"
      R"(|(?:free|malloc|realloc|munmap_chunk|malloc_consolidate|mremap_chunk)\(\): .*)"
      R"(|double free or corruption.*|corrupted (?:size vs|double-linked).*)"
      R"(|(?:stack smashing|buffer overflow) detected|pure virtual method called)"
      R"(|terminate called without an active exception|\bF\d{4,8} [\d:. ]+ \S+:\d+\] .*)");
  for (size_t i = lines.size(); i-- > 0;) {
    const bool is_what = i > 0 && thrown.occurs_in(lines[i - 1]) && contains(lines[i], "what():");
    if (is_what) continue;
    Cause found;
    if (const Match match = thrown.search(lines[i])) {
      found.exception = std::max(match[1], match[3]);
      found.message = std::max(match[2], match[4]);
      if (i + 1 < lines.size() && contains(lines[i + 1], "what():")) {
        found.message = trim(lines[i + 1].substr(lines[i + 1].find("what():") + 7));
      }
    } else if (const Match words = fatal.search(lines[i])) {
      found.message = words[0];
    } else {
      continue;
    }
    cause.complete_from(found);
    return lines.size() - i;
  }
  return 0;
}

void read_message(Cause& cause) {
  static const Pattern position(R"(([^\s:\[(]+\.[A-Za-z+]{1,4}):(\d+)[:\]])");
  const std::string_view message = cause.message;
  if (!contains(message, ":") && !contains(message, " failed")) return;
  if (cause.assertion.empty()) cause.assertion = failed_expression(message);
  if (const Match found = position.search(message); found && cause.message_file.empty()) {
    cause.message_file = found[1];
    cause.message_line = parse_number<std::uint32_t>(found[2]).value_or(0);
  }
}

std::string signal_in(std::string_view text) {
  static const Pattern named(
      R"(\bSIG(?:SEGV|ABRT|BUS|FPE|ILL|TRAP|SYS|TERM|QUIT|XCPU|PIPE|INT)\b)");
  static const Pattern numbered(R"((?i)\bsig(?:nal)?[ :=#(]*(\d\d?)\b)");
  static constexpr std::array<std::array<std::string_view, 2>, 8> kDescriptions{{
      {"egmentation fault", "SIGSEGV"},
      {"egmentation Fault", "SIGSEGV"},
      {"Bus error", "SIGBUS"},
      {"Floating point exception", "SIGFPE"},
      {"Floating-point exception", "SIGFPE"},
      {"Illegal instruction", "SIGILL"},
      {"Aborted", "SIGABRT"},
      {"Abort trap", "SIGABRT"},
  }};
  if (const Match found = named.search(text)) return std::string(found[0]);
  // Numbers come last: macOS gives SIGBUS another.
  for (const auto& [description, name] : kDescriptions) {
    if (contains(text, description)) return std::string(name);
  }
  const Match found = numbered.search(text);
  return found ? signal_name(*parse_number(found[1])) : "";
}

}  // namespace crashfold
