#include "daemon/http/guard.h"

#include <strings.h>

#include <algorithm>

#include "daemon/http/limits.h"
#include "daemon/log.h"
#include "os/environment.h"
#include "os/file.h"
#include "proto/text.h"
#include "settings/token.h"

namespace crashfold::daemon::http {
namespace {

constexpr const char* kTokenVariable = "CRASHFOLD_HTTP_TOKEN";
constexpr const char* kMakeToken = "(umask 077; head -c 24 /dev/urandom | base64 > token)";

Authority listening_address(const std::string& text) {
  auto address = parse_authority(std::ranges::all_of(text, is_digit) ? ':' + text : text);
  if (!address || !address->port) {
    fail("--http: expected PORT or HOST:PORT, such as 8080 or 0.0.0.0:8080, not \"{}\"", text);
  }
  if (address->host.empty()) address->host = "127.0.0.1";
  return *address;
}

std::string read_own_tokens(const Path& path) {
  std::string text = read_token_file(path);
  using std::filesystem::perms;
  if ((status(path).permissions() & perms::others_read) != perms::none) {
    log(Level::warning, fmt::format("anyone may read the token. Run: chmod o-r {}", path.native()));
  }
  return text;
}

/// One a line. No error shows any of them.
std::vector<std::string> tokens_in(std::string_view text, std::string_view origin) {
  const auto is_token = [](std::string_view word) {
    return word.size() >= limits::kShortestToken &&
           std::ranges::all_of(word, [](char c) { return c > ' ' && c <= '~'; });
  };
  std::vector<std::string> tokens;
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (!trim(line).empty()) tokens.emplace_back(trim(line));
  }
  if (tokens.empty() || !std::ranges::all_of(tokens, is_token)) {
    fail("{}: a token is one word of at least {} ASCII characters.\n  Make one with: {}", origin,
         limits::kShortestToken, kMakeToken);
  }
  return tokens;
}

/// Empty if they are turned off.
std::map<std::string, Right> take_tokens(const HttpSettings& settings) {
  std::string token = variable(kTokenVariable);
  unsetenv(kTokenVariable);
  const std::string origin = settings.token_file.empty() ? kTokenVariable : settings.token_file;
  const bool is_given = !token.empty() || !settings.token_file.empty();
  if (settings.no_token) {
    if (!is_given && settings.submit_token_file.empty()) return {};
    fail("--http-no-token is set, but {} gives a token. Drop one of them",
         is_given ? origin : settings.submit_token_file);
  }
  if (!is_given) {
    fail(
        "--http needs a token, in ${} or in a file:\n"
        "  {}, then add --http-token-file token\n"
        "  On a machine that only you use, --http-no-token does without",
        kTokenVariable, kMakeToken);
  }
  if (!settings.token_file.empty()) token = read_own_tokens(settings.token_file);
  std::map<std::string, Right> rights;
  for (const std::string& each : tokens_in(token, origin)) rights[each] = Right::all;
  if (const std::string& file = settings.submit_token_file; !file.empty()) {
    for (const std::string& each : tokens_in(read_token_file(file), file)) {
      if (rights.emplace(each, Right::submit).first->second == Right::submit) continue;
      fail("{}: a token there is also in {}, so it could do more than submit", file, origin);
    }
  }
  return rights;
}

/// How long it takes depends on nothing but the length of `given`.
bool is_same_secret(std::string_view given, std::string_view secret) {
  volatile size_t difference = given.size() ^ secret.size();
  for (size_t i = 0; i < given.size(); ++i) {
    difference = difference | static_cast<unsigned char>(given[i] ^ secret[i % secret.size()]);
  }
  return difference == 0;
}

}  // namespace

Guard::Guard(const HttpSettings& settings)
    : address_(listening_address(settings.address)), tokens_(take_tokens(settings)) {
  for (const std::string& text : settings.hosts) {
    const auto name = parse_authority(text);
    if (!name || name->host.empty()) {
      fail("--http-host: expected a name such as crashes.example.org, not \"{}\"", text);
    }
    names_.push_back(*name);
  }
}

Right Guard::check(const Request& request, Right needed) const {
  const Authority host = checked_host(request);
  if (needed == Right::link) return needed;
  check_origin(request, host);
  const Right right = needs_token() ? right_of_token(request) : Right::all;
  if (right < needed) throw Refused(403, "this token may only submit crashes");
  return right;
}

/// Whoever owns a name can point it at this machine, and their page then has our origin. Nobody
/// can do that with an address or with "localhost".
Authority Guard::checked_host(const Request& request) const {
  const auto host = parse_authority(request.header("host"));
  if (!host) throw Refused(400, "the Host header isn't one host's name");
  // No browser leaves it out, but a load balancer's probe may.
  const bool is_safe = host->host.empty() || host->is_address || host->host == "localhost";
  if (is_safe || host->host == address_.host ||
      std::ranges::count(names_, host->host, &Authority::host) > 0) {
    return *host;
  }
  throw Refused(421, fmt::format("this daemon doesn't answer to \"{0}\". If that is its name, "
                                 "start it with: --http-host {0}",
                                 host->host));
}

void Guard::check_origin(const Request& request, const Authority& host) const {
  // "none" is an address that the user typed.
  const std::string_view site = request.header("sec-fetch-site");
  bool is_ours = site.empty() || site == "same-origin" || site == "none";
  if (std::string_view origin = request.header("origin"); !origin.empty()) {
    const bool is_web = consume(origin, "http://") || consume(origin, "https://");
    const auto page = parse_authority(origin);
    // A proxy may have put its own idea of us in the Host.
    is_ours &= is_web && page && (*page == host || std::ranges::count(names_, *page) > 0);
  }
  if (!is_ours) {
    throw Refused(403,
                  "another site's page may not use this daemon. If the page is its own, behind a "
                  "proxy, give the proxy's NAME or NAME:PORT to --http-host");
  }
}

Right Guard::right_of_token(const Request& request) const {
  const std::string scheme = "Bearer ";
  const std::string_view given = request.header("authorization");
  const bool is_bearer =
      strcasecmp(std::string(given.substr(0, scheme.size())).c_str(), scheme.c_str()) == 0;
  for (const auto& [token, right] : tokens_) {
    if (is_bearer && is_same_secret(trim(given.substr(scheme.size())), token)) return right;
  }
  throw Refused(401,
                is_bearer ? "that isn't this daemon's token"
                          : "this needs the daemon's token, as: Authorization: Bearer TOKEN",
                {{"WWW-Authenticate", "Bearer realm=\"crashfold\""}});
}

}  // namespace crashfold::daemon::http
