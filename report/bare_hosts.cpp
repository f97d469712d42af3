#include "report/bare_hosts.h"

#include "proto/text.h"
#include "report/secrets.h"

namespace crashfold::report {
namespace {

using Verdict = std::optional<std::string>;

/// Words of the trade that have a digit, as hosts' names do; and what names no machine.
bool is_term(std::string_view word) {
  static const Pattern term(
      R"((?i)^(?:localhost|host-\d+|none|null|(?:u?int|b?float|fp|bf|utf|sha|md|base|ipv?|tcp|udp|)"
      R"(inet|https?|tlsv?|sslv?|x|v|h|s|ec|k8s|eth|ib|mlx\d?|cuda|gpu|cpu|rank|errno|error|code|ora|)"
      R"(python|urllib|psycopg|boto|pg|ldap|sqlite|oauth|krb|ssh|smb|nfs|win|log4j|neo4j|c10d|)"
      R"(retry|attempt|thread|pool|line|pid|port)[-_]?\d*(?:_\w+)?)$)");
  return term.occurs_in(word);
}

/// In a line about a network, a word with a number or a port is taken for a machine.
std::string without_numbered(const std::string& line) {
  static const Pattern of_network(
      R"((?i)connect|\b(?:dial|resolv|lookup|unreachable|ssh|peer|broker|server|socket|proxy|node|)"
      R"(replica|master|timed out|refused|addr|endpoint|mount)|host|<secret>@|ECONN|data source)");
  static const Pattern numbered(
      R"((?:^|[^\w./<-]|//)(?:([A-Za-z][A-Za-z-]*\d[A-Za-z\d-]*(?:\.[a-z][\w-]*)*)|)"
      R"(([a-z][a-z\d_-]+)(?::|["']?, | port )\d{2,5}\b))");
  static const Pattern of_code(
      R"(\.(?:[ch](?:pp|c|xx|u)?|py|go|rs|js|java|so|f90)$|[a-z][A-Z]|^[A-Z][a-z]*\d*$|\.\w*_)");
  if (!of_network.occurs_in(line)) return line;
  return rewrite(line, numbered, [&](std::string_view word) -> Verdict {
    const std::string_view right(word.data() + word.size(), line.data() + line.size());
    const bool is_code = right.starts_with('(') || right.starts_with("::") ||
                         right.starts_with('_') || right.starts_with('=') ||
                         (right.size() > 1 && right[0] == '.' && is_letter(right[1]));
    const bool is_prose = right.starts_with(", ") && std::ranges::none_of(word, is_digit) &&
                          (word.data() == line.data() || word.data()[-1] != '(');
    const bool is_port_of_word = right.starts_with(" port") && word.size() <= 4;  // "on port 80"
    return is_code || is_prose || is_port_of_word || is_term(word) || of_code.occurs_in(word)
               ? std::nullopt
               : Verdict("<host>");
  });
}

}  // namespace

std::string without_bare_hosts(const std::string& text) {
  static const Pattern announced(
      R"((?i)(?:UnknownHost\w*: |\blookup |ENOTFOUND |EAI_AGAIN |resolve host(?:name)?:? |)"
      R"(getaddrinfo for |\b(?:mysql|psql|pg_|redis-cli|mongo).{0,200}?["' ]-h["', ]*|)"
      R"(\b(?:pdsh|ssh|scp|rsync) ?[\w.-]*@|connect\w* from "[^"]*" to "|)"
      R"(unknown host:? |(?:data source|server)=(?:tcp:)?|@tcp\d?\(|<secret>@(?://)?|)"
      R"((?:host ?(?:name)?|resolve|server(?: at| on)?|connect(?:ing|ion)? (?:to|from))[ :=(]*["'])([a-z][\w.-]*\w))");
  static const Pattern prose(
      R"((?i)^(?:failed|failure|error|of|for|in|on|table|the|is|was|\w+\.h)$)");
  const std::string rest = rewrite(text, announced, [](std::string_view word) {
    return is_term(word) || prose.occurs_in(word) ? std::nullopt : Verdict("<host>");
  });
  std::string result;
  for (const std::string_view line : split(rest, '\n'))
    result += without_numbered(std::string(line)) + '\n';
  result.resize(result.size() - (result.empty() ? 0 : 1));
  return result;
}

}  // namespace crashfold::report
