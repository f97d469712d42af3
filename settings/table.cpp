#include "settings/table.h"

#include <algorithm>
#include <array>

#include "proto/error.h"
#include "proto/pattern.h"
#include "proto/text.h"
#include "report/source_links.h"
#include "settings/durations.h"
#include "store/engine/url.h"

namespace crashfold {
namespace {

constexpr const char* kSystemSocket = "/run/crashfold/crashfold.sock";

using Value = const std::string&;

std::pair<std::string, std::string> split_pair(Value value, std::string_view form) {
  const size_t equals = value.find('=');
  if (equals == 0 || equals == std::string::npos) fail("expected {}, not \"{}\"", form, value);
  return {value.substr(0, equals), value.substr(equals + 1)};
}

std::string nonempty(Value value) {
  if (value.empty()) fail("the path is empty");
  return value;
}

void use_socket(Settings& settings, Value path) {
  settings.socket = nonempty(path);
  settings.use_daemon = true;
  settings.use_hub = false;
}

/// No error quotes it, as it may hold a password.
std::string hub_url(std::string url) {
  static const Pattern form(R"(^https?://[\w.:\[\]-]+(?:/[\w.~%/-]*)?$)");
  if (!form.occurs_in(url)) {
    fail("expected a URL such as https://HOST or http://HOST:PORT, with no password or query");
  }
  url.erase(url.find_last_not_of('/') + 1);
  return url;
}

void use_hub(Settings& settings, Value url) {
  settings.hub.urls.push_back(hub_url(url));
  settings.use_daemon = settings.use_hub = true;
}

bool is_on(Value value) {
  if (value == "true" || value == "1") return true;
  if (value != "false" && value != "0") fail("expected true or false, not \"{}\"", value);
  return false;
}

void use_system(Settings& settings, Value on) {
  settings.system = is_on(on);
  if (settings.system) use_socket(settings, kSystemSocket);
}

void use_database(Settings& settings, Value path) {
  // As a path, a mistyped URL would put its password in a folder's name.
  static const Pattern misspelt(
      R"(://|^(?i:postgres(?:ql)?|pg|psql):|(?:^|\s)(?:host|dbname|user|password|service)=[^/]*(?:\s|$))");
  if (!store::is_postgres_url(path) && misspelt.occurs_in(path)) {
    fail("expected a file, or a URL that starts with postgresql://");
  }
  settings.db = nonempty(path);
  settings.own_db = false;
  settings.use_daemon = settings.use_hub = false;
}

size_t positive(Value value) {
  const auto number = parse_number<std::uint32_t>(value);
  if (!number || *number == 0) fail("expected a whole number above 0, not \"{}\"", value);
  return *number;
}

std::chrono::seconds time_limit(Value value) {
  const auto limit = parse_duration(value);
  if (!limit || limit->count() == 0) {
    fail("expected a time above 0, such as 30s or 5m, not \"{}\"", value);
  }
  return std::chrono::ceil<std::chrono::seconds>(*limit);
}

std::int64_t bytes_in(Value megabytes) {
  const auto number = parse_number<std::uint32_t>(megabytes);
  if (!number) fail("expected a whole number of megabytes, not \"{}\"", megabytes);
  return *number * kMegabyte;
}

void limit_age(Settings& settings, Value text) {
  const auto age = parse_duration(text);
  // Whoever writes 90 hardly means seconds, and thinning can't be undone.
  if (!age || (is_digit(text.back()) && text != "0")) {
    fail("expected an age with its unit, such as 24h, 90d or 52w, not \"{}\"", text);
  }
  settings.max_age = std::chrono::ceil<std::chrono::seconds>(*age);
}

void limit_notices(Settings& settings, Value count) {
  const auto number = parse_number<std::uint32_t>(count);
  if (!number) fail("expected a whole number, not \"{}\"", count);
  settings.notify.limit = *number;
}

void add_tag(Settings& settings, Value tag) {
  auto [key, value] = split_pair(tag, "KEY=VALUE");
  settings.labels.tags[key] = std::move(value);
}

void add_tracker_field(Settings& settings, Value field) {
  auto [name, value] = split_pair(field, "NAME=VALUE");
  settings.tracker.fields[name] = std::move(value);
}

void add_debuginfod(Settings& settings, Value url) {
  if (url == "off") return;
  if (!contains(url, "://")) fail("expected a URL such as https://HOST, or off, not \"{}\"", url);
  settings.symbols.debuginfod.push_back(url);
}

/// Adds a value that `Parsed` takes.
template <typename Parsed>
void add_checked(std::vector<std::string>& values, Value value) {
  const Parsed parsed(value);
  values.push_back(value);
}

// Applied in this order, so of the stores that one source names, the last wins.
constexpr std::array kSettings{
    Setting{"system", "", "Use the system's daemon as the store", Topic::store, use_system, 0,
            false, true},
    Setting{"socket", "PATH", "The daemon's socket", Topic::store, use_socket, 0, true, true},
    Setting{"server", "URL", "Use this hub as the store; repeat it to name a stand-in",
            Topic::store, use_hub, ' ', false, true},
    Setting{"server-token-file", "FILE", "Holds the hub's token (default: $CRASHFOLD_SERVER_TOKEN)",
            Topic::store, [](Settings& s, Value v) { s.hub.token_file = nonempty(v); }, 0, true,
            true},
    Setting{"server-ca-file", "FILE", "The certificates to trust for the hub", Topic::store,
            [](Settings& s, Value v) { s.hub.ca_file = nonempty(v); }, 0, true, true},
    Setting{"db", "PATH",
            "A file or postgresql:// URL (default: ~/.local/share/crashfold/crashes.db)",
            Topic::store, use_database, 0, true, true},
    Setting{"spool", "DIR", "Where crashes wait (default: ~/.local/state/crashfold/spool)",
            Topic::store, [](Settings& s, Value v) { s.spool = nonempty(v); }, 0, true, true},
    Setting{"rules", "FILE", "Your grouping rules (default: ~/.config/crashfold/rules.toml)",
            Topic::store, [](Settings& s, Value v) { s.rules = nonempty(v); }, 0, true, true},
    Setting{"in-app", "NAME", "A package or folder that is your code; may be repeated",
            Topic::store, [](Settings& s, Value v) { s.in_app.push_back(nonempty(v)); }, ',', false,
            true},
    Setting{"keep-env", "NAME", "An environment variable to keep with a crash; may be repeated",
            Topic::labels, [](Settings& s, Value v) { s.keep_env.push_back(nonempty(v)); }, ','},
    Setting{"printers", "FILE", "Your own printers (default: printers.toml beside the rules)",
            Topic::store, [](Settings& s, Value v) { s.printers = nonempty(v); }, 0, true, true},
    Setting{"max-age", "TIME", "Thin crashes that are older than this, such as 90d",
            Topic::retention, limit_age},
    Setting{"max-size", "MB", "Thin the oldest crashes to keep the database this small",
            Topic::retention, [](Settings& s, Value v) { s.max_bytes = bytes_in(v); }},
    Setting{"debug-dir", "DIR", "Look here for binaries and debug files; may be repeated",
            Topic::symbols, [](Settings& s, Value v) { s.symbols.debug_dirs.push_back(v); }, ':',
            true, true},
    Setting{"symbol-dir", "DIR", "Your symbols (default: ~/.local/share/crashfold/symbols)",
            Topic::paths, [](Settings& s, Value v) { s.symbols.store = nonempty(v); }, 0, true,
            true},
    Setting{"system-symbol-dir", "DIR", "Everyone's (default: /var/lib/crashfold-symbols)",
            Topic::paths, [](Settings& s, Value v) { s.symbols.system_store = nonempty(v); }, 0,
            true, true},
    Setting{"symbol-cache", "DIR", "The daemon's own (default: ~/.cache/crashfold/symbols)",
            Topic::daemon, [](Settings& s, Value v) { s.symbols.cache = nonempty(v); }, 0, true,
            true},
    Setting{"symbol-cache-size", "MB", "Its limit, or 0 to keep nothing (default: 2000)",
            Topic::daemon, [](Settings& s, Value v) { s.symbols.cache_bytes = bytes_in(v); }},
    Setting{"sysroot", "DIR", "The crashed machine's root, as seen from here", Topic::paths,
            [](Settings& s, Value v) { s.symbols.sysroot = v; }, 0, true},
    Setting{"exe", "FILE", "The executable that crashed", Topic::symbols,
            [](Settings& s, Value v) { s.symbols.exe = v; }, 0, true},
    Setting{"map", "FROM=TO", "Read paths that start with FROM under TO; may be repeated",
            Topic::paths,
            [](Settings& s, Value v) { s.symbols.maps.push_back(split_pair(v, "FROM=TO")); }, ':'},
    Setting{"debuginfod", "URL",
            "Ask this server for debug info (default: $DEBUGINFOD_URLS), or off", Topic::symbols,
            add_debuginfod, ' '},
    Setting{"project", "NAME", "The project that crashed", Topic::labels,
            [](Settings& s, Value v) { s.labels.project = v; }},
    Setting{"release", "NAME", "Its version or commit", Topic::labels,
            [](Settings& s, Value v) { s.labels.release = v; }},
    Setting{"tag", "KEY=VALUE", "Any other label; may be repeated", Topic::labels, add_tag, ','},
    Setting{"tracker", "KIND:URL",
            "Where bugs are filed: github:, gitlab:, gitea:, jira: or bugzilla:", Topic::tracker,
            [](Settings& s, Value v) { s.tracker.address = v; }},
    Setting{"tracker-token-file", "FILE", "Its token (default: $CRASHFOLD_TRACKER_TOKEN)",
            Topic::tracker, [](Settings& s, Value v) { s.tracker.token_file = nonempty(v); }, 0,
            true},
    Setting{"tracker-ca-file", "FILE", "The certificates to trust for it", Topic::tracker,
            [](Settings& s, Value v) { s.tracker.ca_file = nonempty(v); }, 0, true},
    Setting{"tracker-label", "NAME", "A new bug's label or keyword; may be repeated",
            Topic::tracker, [](Settings& s, Value v) { s.tracker.labels.push_back(v); }, ','},
    Setting{"tracker-field", "NAME=VALUE", "A new Bugzilla or Jira bug's field; may be repeated",
            Topic::tracker, add_tracker_field, ','},
    Setting{"tracker-wait", "TIME", "Wait this long for rate limits (default: 5m)", Topic::tracker,
            [](Settings& s, Value v) { s.tracker.patience = time_limit(v); }},
    Setting{"source-url", "[DIR=]URL",
            "Link frames to a URL with {path}, {line} and {release}; may be repeated",
            Topic::reports,
            [](Settings& s, Value v) { add_checked<report::SourceUrl>(s.reports.source_urls, v); },
            ' '},
    Setting{"scrub", "PATTERN", "Also hide what this regular expression finds; may be repeated",
            Topic::reports,
            [](Settings& s, Value v) { add_checked<Pattern>(s.reports.scrub_patterns, v); }, '\n'},
    Setting{"no-scrub", "", "Leave home folders, users, hosts, addresses and secrets in",
            Topic::reports, [](Settings& s, Value v) { s.reports.scrubs = !is_on(v); }},
    Setting{"group", "NAME", "Let anyone submit, and members of this group query", Topic::daemon,
            [](Settings& s, Value v) { s.daemon.group = v; }},
    Setting{"source-root", "DIR", "Show source from under this folder; may be repeated",
            Topic::daemon,
            [](Settings& s, Value v) { s.daemon.source_roots.push_back(nonempty(v)); }, ':', true},
    Setting{"notify-url", "URL", "POST each new or regressed group here; may be repeated",
            Topic::daemon, [](Settings& s, Value v) { s.notify.urls.push_back(v); }, ' '},
    Setting{"notify-command", "LINE", "Run this shell line for each; may be repeated",
            Topic::daemon, [](Settings& s, Value v) { s.notify.commands.push_back(v); }, '\n'},
    Setting{"notify-timeout", "TIME", "The time limit of either (default: 30s)", Topic::daemon,
            [](Settings& s, Value v) { s.notify.timeout = time_limit(v); }},
    Setting{"notify-limit", "N", "Sum up past N notices a minute, or never for 0 (default: 10)",
            Topic::daemon, limit_notices},
    Setting{"http", "ADDRESS", "Also serve the web view and API on PORT or HOST:PORT",
            Topic::daemon, [](Settings& s, Value v) { s.daemon.http.address = v; }},
    Setting{"http-token-file", "FILE", "Holds their token (default: $CRASHFOLD_HTTP_TOKEN)",
            Topic::daemon, [](Settings& s, Value v) { s.daemon.http.token_file = nonempty(v); }, 0,
            true},
    Setting{"http-submit-token-file", "FILE", "Holds tokens that may only submit, one a line",
            Topic::daemon,
            [](Settings& s, Value v) { s.daemon.http.submit_token_file = nonempty(v); }, 0, true},
    Setting{"http-no-token", "", "Ask for no token; only on a loopback address", Topic::daemon,
            [](Settings& s, Value v) { s.daemon.http.no_token = is_on(v); }},
    Setting{"http-host", "NAME", "A name by which it is reached; may be repeated", Topic::daemon,
            [](Settings& s, Value v) { s.daemon.http.hosts.push_back(v); }, ','},
    Setting{"forward", "URL", "Keep no database, and send crashes to this hub; may be repeated",
            Topic::daemon,
            [](Settings& s, Value v) { s.daemon.forward.urls.push_back(hub_url(v)); }, ' '},
    Setting{"forward-queue", "DIR", "Where they wait (default: ~/.local/state/crashfold/queue)",
            Topic::daemon, [](Settings& s, Value v) { s.daemon.forward.queue = nonempty(v); }, 0,
            true},
    Setting{"forward-queue-size", "MB", "Refuse crashes past this (default: 256)", Topic::daemon,
            [](Settings& s, Value v) { s.daemon.forward.queue_bytes = positive(v) * kMegabyte; }},
    Setting{"max-clients", "N", "Refuse clients past this many (default: 16384)", Topic::daemon,
            [](Settings& s, Value v) { s.daemon.max_clients = positive(v); }},
    Setting{"idle-timeout", "TIME", "Hang up on a silent client (default: 5m)", Topic::daemon,
            [](Settings& s, Value v) { s.daemon.idle_timeout = time_limit(v); }},
};

}  // namespace

std::string Setting::variable_name() const {
  std::string text = "CRASHFOLD_" + upper_case(name);
  std::ranges::replace(text, '-', '_');
  return text;
}

std::span<const Setting> all_settings() { return kSettings; }

const Setting* find_setting(std::string_view name) {
  const auto found = std::ranges::find(kSettings, name, &Setting::name);
  return found == kSettings.end() ? nullptr : &*found;
}

}  // namespace crashfold
