#include "parser/cause.h"

#include <array>

#include "proto/pattern.h"
#include "proto/text.h"

namespace crashfold {

size_t read_last_words(std::span<const std::string_view> lines, Cause& cause) {
  static const Pattern thrown(
      R"(terminate called after throwing an instance of '(.*?)'(?:\s+what\(\):\s*(.*))?$)"
      R"(|terminating (?:due to|with) uncaught exception of type ((?:[^: ]|::)+)(?:: (.*))?)");
  static const Pattern fatal(
      R"((?:\S+:\d+[:\]].*)?(?:[Aa]ssertion [`'"].*['"] failed|(?:Check|[Aa]ssertion) failed: ).*)"
      R"(|(?:free|malloc|realloc|munmap_chunk|malloc_consolidate|mremap_chunk)\(\): .*)"
      R"(|\S+: \d+: FAILED (?:ceph_)?assert\(.*)"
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
      std::string_view text = words[0];
      if (text.ends_with(" ***")) text.remove_suffix(4);  // The frame around malloc's message.
      found.message = text;
    } else {
      continue;
    }
    cause.complete_from(found);
    return lines.size() - i;
  }
  return 0;
}

std::string signal_in(std::string_view text) {
  static const Pattern named(
      R"(\bSIG(?:SEGV|ABRT|BUS|FPE|ILL|TRAP|SYS|TERM|QUIT|XCPU|PIPE|INT)\b)");
  static const Pattern numbered(R"((?i)\bsig(?:nal)?[ :=#(]*(\d\d?)\b)");
  static constexpr std::array<std::array<std::string_view, 2>, 9> kDescriptions{{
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

}  // namespace crashfold
