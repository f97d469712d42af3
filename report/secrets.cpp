#include "report/secrets.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>

#include "proto/text.h"
#include "report/bare_hosts.h"

namespace crashfold::report {
namespace {

using Part = std::string_view;
using Verdict = std::optional<std::string>;

constexpr const char* kSecret = "<secret>";
constexpr Part kPassword = R"((?:passw(?:or)?d|passphrase|[_.-]pass|[_.;-]pwd|secret))";
constexpr Part kToken =
    R"((?:token|credentials?|(?:api|access|secret|private|auth|account)[_-]?key|)"
    R"((?-i:[A-Z]_KEY|(?:SECRET|PASSWORD)_[A-Z_]+)|)"
    R"(authorization|cookie|session[_-]?id|[?&](?:[\w-]+-)?sig(?:nature)?|[?&]key))";
constexpr size_t kShortestToken = 8;

/// The bytes around `part`, which lies in `text`.
Part before(Part text, Part part) { return {text.data(), part.data()}; }
Part after(Part text, Part part) { return {part.data() + part.size(), text.data() + text.size()}; }

bool is_address(int family, Part part) {
  in6_addr parsed{};
  return inet_pton(family, std::string(part).c_str(), &parsed) == 1;
}

/// Four numbers that `left` and `right` show to be no address.
bool is_version(Part left, Part numbers, Part right) {
  static const Pattern pinned(R"((?:==|\.jar:|(?i:version|release|driver):? )$)");
  static const Pattern named(R"([A-Za-z]\w* $)");
  static const Pattern of_network(
      R"((?i)(?:\b(?:to|from|at|for|on|of|in|with|via|by|and|or|is|as|not|tcp\d?|udp\d?|ip\w*|dns)|)"
      R"(host|peer|server|addr|address|client|node|remote|proxy|gateway|master|worker|ping|ing|ed|)"
      R"(reach|connect|dial|resolve|bind|ssh|src|dst|source|target|endpoint) $)");
  // Few products have had 40 major versions, and most private networks start with 10.
  static const Pattern low(R"(^(?:[1-9]|1[1-9]|[23]\d)\.)");
  constexpr size_t kWord = 16;
  left = left.substr(left.size() - std::min(left.size(), kWord));
  if (right.size() > 1 && right[0] == '.' && is_word(right[1])) return true;
  if (left.ends_with('/') && !left.ends_with("//") && right.starts_with('/')) return true;
  return pinned.occurs_in(left) || (low.occurs_in(numbers) && !right.starts_with(':') &&
                                    named.occurs_in(left) && !of_network.occurs_in(left));
}

/// People put capitals, or digits and signs, in passwords. Ports, paths and queues' names lack
/// them.
bool looks_like_password(Part value) {
  static const Pattern plain(
      R"(^(?:[/.~$<-].*|[\d:.,/]+(?:tcp|udp)?|[a-z_./-]+\d{0,2}|v\d[\w.-]*)[;,)]?$)");
  return value.size() >= 4 && !plain.occurs_in(value);
}

/// Where a password may stand, but so may something harmless.
std::string without_likely_passwords(const std::string& text) {
  static const Pattern place(
      R"re((?:^|[\s"'=,(]|jdbc:[\w:]+:)[A-Za-z][\w$#.-]*[/:]([^\s/:@"'<]+)@(?:[/(]|[A-Za-z]|\d+\.\d+\.\d+\.)|)re"
      R"re((?:^|[\s"'])-[pPwak](?:[ \t]+["']?|["'], ?["'])([^\s"']+)|\bAUTH (?:default )?(\S+))re");
  static const Pattern abbreviated(
      R"((?i)(?:[?&;]p|\b(?:pw|pass)|[^/\w]pwd|^pwd)=([^\s"'&;</][^\s"'&;]*))");
  static const Pattern with_user(R"((?:^|[\s"'])(?:-[uU]|--user(?:name)?)\b)");
  const bool names_user = with_user.occurs_in(text);
  const std::string rest = rewrite(text, place, [&](Part value) -> Verdict {
    const bool follows_flag = before(text, value).ends_with("-p ") && !is_digit(value[0]);
    const bool hides =
        looks_like_password(value) || (names_user && follows_flag && value[0] != '<');
    return hides && !after(text, value).starts_with("@sha256") ? Verdict(kSecret) : std::nullopt;
  });
  return rewrite(rest, abbreviated, kSecret);
}

}  // namespace

std::string rewrite(std::string_view text, const Pattern& pattern, const Replacement& replacement) {
  std::string result;
  size_t done = 0;
  Match match;
  for (size_t from = 0; (match = pattern.search(text, from));) {
    const auto group = std::find_if(match.groups.begin() + 1, match.groups.end(),
                                    [](Part part) { return !part.empty(); });
    const Part part = group == match.groups.end() ? match[0] : *group;
    const size_t start = before(text, part).size();
    from = std::max(start + part.size(), match.start + 1);
    if (const Verdict other = part.empty() ? std::nullopt : replacement(part)) {
      result.append(text, done, start - done).append(*other);
      done = start + part.size();
    }
  }
  return result.append(text, done);
}

std::string rewrite(std::string_view text, const Pattern& pattern, const char* replacement) {
  return rewrite(text, pattern, [&](Part) { return Verdict(replacement); });
}

std::string without_keys(std::string_view text) {
  static const Pattern key(fmt::format(
      R"re((?s:-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|$))|)re"
      R"re(\b(?:gh[pousr]_\w{{20,}}|github_pat_\w{{20,}}|gl(?:pat|dt|rt|cbt|ptt)-[\w-]{{20,}}|)re"
      R"re(xox[a-z]-[\w-]{{10,}}|A[KS]IA[A-Z0-9]{{16}}|AIza[\w-]{{30,}}|sk-[\w-]{{20,}}|)re"
      R"re([sr]k_live_\w{{16,}}|(?:hf|npm)_[A-Za-z0-9]{{30,}}|pypi-[\w-]{{30,}}|)re"
      R"re(eyJ[\w-]{{8,}}\.[\w-]{{8,}}\.[\w-]*)|)re"
      R"re(\d{{8,}}:AA[\w-]{{30,}}|\bBearer ([\w.~+/=-]{{12,}})|hooks\.slack\.com/(\S+)|)re"
      R"re(/(?:services/T\w+/B\w+|api/webhooks/\d+)/([\w-]+)|)re"
      R"re(://([^\s/@:]*:\d*[^\s\d/][^\s"']*|[^\s/@:]*:\d+|[\w-]{{16,}})@|)re"
      R"re((?i:{0}|{1})(?:\[\]|@entry)?\\?["']?\s*(?:=>|[:=])\s*(?:0x\w+ (?:<\S*> )?)?)re"
      R"re(\\?(?:"([^"\n]*[^"\n\\])|'([^'\n]+))|<\w*(?i:{0}|{1})>([^<\n]+)</)re",
      kPassword, kToken));
  // A user and then a password, as arguments or in a database's connection string.
  static const Pattern after_user(
      R"re((?i:auth\w*|log[io]n\w*|credentials?\w*|bind\w*)["']?[ =:]*[(\[]\s*\\?["'][^"'\n]*["']\s*,\s*)re"
      R"re((?:\w+=)?\\?(?:"([^"\n]+)"|'([^'\n]+)')|[\w.-]:([^\s:/"'<]\S*)@(?:tcp|unix)\d?\(|)re"
      R"re((?i:identified (?:with \w+ )?by|(?:with|set|encrypted) password) ["']([^"'\n]+))re");
  const std::string unpaired = rewrite(text, after_user, kSecret);
  text = unpaired;
  return rewrite(text, key, [&](Part value) -> Verdict {
    // A parser's "unexpected token: '}'" is no secret.
    const bool is_grammar =
        before(text, value).ends_with(" token: '") || before(text, value).ends_with(" token: \"");
    return is_grammar && value.size() < kShortestToken ? std::nullopt : Verdict(kSecret);
  });
}

std::string without_secrets(std::string_view text) {
  // A value that starts with ":" or "=" is C++: `Token::parse`, `secret == 0`.
  constexpr Part kValue = R"(([^\s:="'<>\\][^\s"'&]*))";
  constexpr Part kIs = R"(["']?[ \t]*(?:[:=]|%3D)[ \t]*)";
  // Between a command's words, also where a program prints them as a list.
  constexpr Part kNext = R"((?:[ \t]+["']?|["'], ?["']))";
  static const Pattern password(
      fmt::format(R"((?i){0}{2}{1}|\B--?[\w-]*{0}{3}{1}|\bsshpass{3}-p{3}?{1}|)"
                  R"(\b(?:mysql|mariadb)[^\n]{{0,200}}?{3}(?-i:-p){1}|)"
                  R"(\B(?:-u|--(?:proxy-)?user){3}([\w.@-]+:[^\s"'\d][^\s"']*))",
                  kPassword, kValue, kIs, kNext));
  static const Pattern token(fmt::format(
      R"((?i){0}{2}(?:(?:bearer|basic|token)[ \t]+)?{1}|\B--?[\w-]*{0}{3}{1}|\bbearer[ \t]+{1}|)"
      R"(\b(?:token|password) ["']([\w.+/=-]{{16,}}))",
      kToken, kValue, kIs, kNext));
  // Of gdb's `password=0x55d0 "…"`, the text has gone and the pointer may show the bug.
  static const Pattern pointer(R"(^(?:\w+@entry=)?0x[0-9a-f]{1,12}[,)]?$)");
  const auto unless_shorter = [](size_t shortest) {
    return [shortest](Part value) {
      return value.size() < shortest || pointer.occurs_in(value) ? std::nullopt : Verdict(kSecret);
    };
  };
  const std::string named = rewrite(rewrite(without_keys(text), password, unless_shorter(1)), token,
                                    unless_shorter(kShortestToken));
  return without_likely_passwords(named);
}

std::string without_addresses(std::string_view text) {
  static const Pattern mail(R"(\b[\w.+-]+(?:@|%40)[A-Za-z][\w-]*(?:\.[\w-]+)*\.[A-Za-z]{2,}\b)");
  static const Pattern hardware(R"(\b[[:xdigit:]]{2}(?::[[:xdigit:]]{2}){5}\b)");
  static const Pattern dotted(R"([\w.-]*\d\.\d+\.\d+\.\d+)");
  static const Pattern coloned(R"(\w*:\w*:[\w:]*\w)");
  static const Pattern machines(R"(\bip(?:-\d{1,3}){4}\b|NODELIST["']?[=:] ?["']?([^\s"']+))");
  static const Pattern domain(
      R"((?i)\w(?:://|:@//)(?:[^\s/@]*@)?([a-z][\w.-]*)|\b((?:[a-z0-9][\w-]*\.)+)"
      R"((?:com|org|net|edu|gov|mil|io|ai|local|internal|lan|corp|cluster|cloud|(?:ac|co)\.in|)"
      R"(at|au|be|br|ca|ch|cn|cz|de|dk|es|eu|fi|fr|hk|ie|il|it|jp|kr|nl|no|nz|pl|ru|se|sg|tw|uk|)"
      R"(us|za))(?:[^\w.($-]|\.\s|\.?$))");
  static const Pattern public_code(
      R"((?i)^(?:localhost|(?:.*\.)?(?:git(?:hub|lab)\.(?:com|io)|golang\.org|crates\.io|k8s\.io|)"
      R"((?:llvm|gnu|pytorch|python|apache|open-mpi|rust-lang|uber)\.org|readthedocs\.io))$|)"
      R"(^(?:java|javax|jdk|sun|org|com|scala|kotlin|self|this|torch)\.)");

  const std::string named = rewrite(rewrite(text, mail, "<email>"), hardware, "<mac>");
  const std::string no_v4 = rewrite(named, dotted, [&](Part part) -> Verdict {
    const bool hides = is_address(AF_INET, part) && !part.starts_with("127.") &&
                       part != "0.0.0.0" &&
                       !is_version(before(named, part), part, after(named, part));
    return hides ? Verdict("<ip>") : std::nullopt;
  });
  const std::string no_ip = rewrite(no_v4, coloned, [](Part part) {
    // "Face::add" would be one too, but for its digits.
    const bool hides = std::ranges::count_if(part, is_digit) > 2 && is_address(AF_INET6, part);
    return hides ? Verdict("<ip>") : std::nullopt;
  });
  const std::string no_domain = rewrite(no_ip, domain, [&](Part part) -> Verdict {
    // "stream.net" may be a file or a member. In a URL, or with more labels, it is a host.
    static const Pattern surely_domain(R"(\..*\.|\.(?:com|org|edu|gov|internal|lan|corp)$)");
    const Part left = before(no_ip, part);
    if (left.ends_with("resource://") || left.ends_with("webpack://")) return std::nullopt;
    const bool is_host =
        left.ends_with("//") || left.ends_with('@') || surely_domain.occurs_in(part);
    return is_host && !public_code.occurs_in(part) ? Verdict("<host>") : std::nullopt;
  });
  return without_bare_hosts(rewrite(no_domain, machines, "<host>"));
}

}  // namespace crashfold::report
