#include "parser/signals.h"

#include <array>

#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {

std::string signal_in(std::string_view text) {
  static const Pattern named(
      R"(\bSIG(?:SEGV|ABRT|BUS|FPE|ILL|TRAP|SYS|TERM|QUIT|XCPU|PIPE|INT)\b)");
  static const Pattern numbered(R"((?i)\bsig(?:nal)?[ :=#(]*(\d\d?)\b)");
  static constexpr std::array<std::array<std::string_view, 2>, 10> kDescriptions{{
      {"caught segfault", "SIGSEGV"},
      {"egmentation fault", "SIGSEGV"},
      {"egmentation Fault", "SIGSEGV"},
      {"EXC_BAD_ACCESS", "SIGSEGV"},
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

std::string signal_spelt(std::string_view text) {
  static const std::array<std::pair<Pattern, const char*>, 12> kWords{{
      {Pattern("^user defined signal 1"), "SIGUSR1"},
      {Pattern("^user defined signal 2"), "SIGUSR2"},
      {Pattern("^hangup"), "SIGHUP"},
      {Pattern("^seg|bad_access|access.violation|general protection"), "SIGSEGV"},
      {Pattern("abort"), "SIGABRT"},
      {Pattern("^bus"), "SIGBUS"},
      {Pattern("floating|numerical|arithmetic|divide"), "SIGFPE"},
      {Pattern("illegal|bad_instruction|invalid opcode"), "SIGILL"},
      {Pattern("killed"), "SIGKILL"},
      {Pattern("terminated"), "SIGTERM"},
      {Pattern("^trace|breakpoint|int3"), "SIGTRAP"},
      {Pattern("^interrupt"), "SIGINT"},
  }};
  constexpr int kLastSignal = 31;
  text = trim(text);
  if (const auto number = parse_number(text)) return signal_name(std::abs(*number));
  std::string name = (upper_case(text).starts_with("SIG") ? "" : "SIG") + upper_case(text);
  for (int number = 1; number <= kLastSignal; ++number) {
    if (signal_name(number) == name) return name;
  }
  const std::string words = lower_case(text);
  for (const auto& [pattern, signal] : kWords) {
    if (pattern.occurs_in(words)) return signal;
  }
  return signal_in(text);
}

}  // namespace crashfold
