#include "proto/message.h"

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
  static const Pattern macro(
      R"((?:\b[A-Z_]*(?:ASSERT|CHECK)\w*|FAILED \w*assert)(\(.*\))(?: failed|$))");
  if (const Match found = quoted.search(message)) return found[1];
  if (const Match found = macro.search(message)) return without_outer_parentheses(found[1]);
  const Match found = unquoted.search(message);
  return found ? without_outer_parentheses(leading_expression(message.substr(found.end))) : "";
}

}  // namespace

void read_message(Cause& cause) {
  static const Pattern position(R"(([^\s:\[(]+\.[A-Za-z+]{1,4}):(\d+)[:\]])");
  const std::string_view message = cause.message;
  static const Pattern error_number(R"((?i)\berrno[ =:]+(\d+))");
  if (cause.code.empty() && contains(message, "rrno")) {
    if (const Match found = error_number.search(message))
      cause.code = "errno " + std::string(found[1]);
  }
  if (!contains(message, ":") && !contains(message, " failed")) return;
  if (cause.assertion.empty()) cause.assertion = failed_expression(message);
  if (const Match found = position.search(message); found && cause.message_file.empty()) {
    cause.message_file = found[1];
    cause.message_line = parse_number<std::uint32_t>(found[2]).value_or(0);
  }
}

std::string bare_name(std::string_view signature) {
  static const Pattern anonymous(R"(\{anonymous\}|\(anonymous namespace\)|\(anonymous class\))");
  const std::string text = anonymous.replace(trim(signature), "@");
  std::string name;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (name.ends_with("operator") && depth == 0) {
      const size_t end = text.find('(', i + 1);
      name += text.substr(i, end - i);
      break;
    }
    const char c = text[i];
    if (c == '(' && depth == 0 && !name.empty()) break;
    depth += static_cast<int>(c == '<');
    if (depth == 0) contains(" *&", {&c, 1}) ? name.clear() : name.push_back(c);
    depth -= static_cast<int>(c == '>' && depth > 0);
  }
  for (size_t at = 0; (at = name.find("@::")) != std::string::npos;)
    name.replace(at, 1, "(anonymous namespace)");
  return name;
}

}  // namespace crashfold
