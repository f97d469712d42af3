#pragma once

#include <map>
#include <string>
#include <vector>

#include "proto/crash.h"
#include "symbolizer/symbolizer.h"

namespace crashfold {

constexpr std::int64_t kMegabyte = 1'000'000;

/// Where `publish` files bugs.
struct TrackerSettings {
  std::string address;  ///< "KIND:URL".
  std::string token_file;
  std::string ca_file;
  std::vector<std::string> labels;
  std::map<std::string, std::string> fields;  ///< Of a new bug in Bugzilla or Jira.
  std::chrono::seconds patience{300};         ///< For rate limits, in all.
};

struct HttpSettings {
  std::string address;  ///< As given. Empty for no HTTP.
  std::string token_file;
  std::string submit_token_file;
  bool no_token = false;
  std::vector<std::string> hosts;  ///< The names by which browsers may reach it.
};

/// How hubs are reached, by `--server` and by `--forward`.
struct HubSettings {
  std::vector<std::string> urls;  ///< From `--server`. None ends in a slash, or holds a secret.
  std::string token_file;
  std::string ca_file;
};

/// What makes a daemon a node, which hands its crashes to a hub.
struct ForwardSettings {
  std::vector<std::string> urls;  ///< Empty for a daemon with a database.
  std::string queue;              ///< As named, else the user's own.
  std::uint64_t queue_bytes = 256 * kMegabyte;
};

struct DaemonSettings {
  std::string group;  ///< If set, anyone may submit, and its members may query.
  std::vector<std::string> source_roots;
  size_t max_clients = 16384;
  std::chrono::seconds idle_timeout{300};
  HttpSettings http;
  ForwardSettings forward;
};

/// Whom the daemon tells of a new or regressed group.
struct NotifySettings {
  std::vector<std::string> urls;  ///< Secrets: only their origins may be shown.
  std::vector<std::string> commands;
  std::chrono::seconds timeout{30};
  std::uint32_t limit = 10;  ///< Notices a minute, to each. 0 for no limit.
};

/// For what leaves for a tracker; see service/exporter.h.
struct ReportSettings {
  bool scrubs = true;
  std::vector<std::string> scrub_patterns;
  std::vector<std::string> source_urls;
};

struct Settings {
  std::string db;      ///< As named, else the user's own.
  std::string socket;  ///< As named, else empty.
  /// A daemon is the store: its socket or URL was named, and no database was named as strongly.
  bool use_daemon = false;
  bool use_hub = false;   ///< That daemon is at `hub.urls`, and not at `socket`.
  bool system = false;    ///< The system's daemon and symbols are meant, not the user's.
  bool own_db = true;     ///< No database was named.
  std::string spool;      ///< As named, else the user's own. Empty if the user has no home.
  bool own_spool = true;  ///< No spool was named.
  /// The spool's crashes belong in this store: it was named, or both are the user's own.
  bool drains_spool = false;
  std::string printers;  ///< The user's printers: as named, else printers.toml beside the rules.
  std::string rules;     ///< The user's grouping rules: as named, else rules.toml if there is one.
  std::vector<std::string> in_app;    ///< The packages and folders that are the user's code.
  std::vector<std::string> keep_env;  ///< The environment variables that a crash keeps.
  bool values = false;                ///< Variables are read from cores, and may leave in a report.
  std::chrono::seconds max_age{};     ///< Past these, crashes are thinned. Zero is no limit.
  std::int64_t max_bytes = 0;
  DaemonSettings daemon;
  HubSettings hub;
  NotifySettings notify;
  ReportSettings reports;
  SymbolPaths symbols;
  Labels labels;
  TrackerSettings tracker;
  std::vector<std::string> warnings;  ///< About values that were accepted, but are of no use here.
};

/// Values by setting's name.
using GivenSettings = std::map<std::string, std::vector<std::string>>;

/// Each setting comes from `flags`, else its variable, else the file: `$CRASHFOLD_CONFIG` or
/// `$XDG_CONFIG_HOME/crashfold/config.toml`. Throws `Error`, which says where the bad value is.
/// A path to read symbols from that is missing is an error in a flag, and elsewhere a warning: a
/// variable or file may serve many hosts.
Settings load_settings(const GivenSettings& flags);

/// Where crashes wait that the store didn't take: one folder, or one for each hub.
std::vector<std::string> spools_of_store(const Settings& settings);

/// How the paths start of those that are for a daemon, a hub or PostgreSQL.
std::string stem_of_server_spools(const Settings& settings);

/// Where a daemon listens when no socket is named.
std::string default_socket();

}  // namespace crashfold
