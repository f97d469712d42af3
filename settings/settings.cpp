#include "settings/settings.h"

#include <algorithm>
#include <array>

#include "os/environment.h"
#include "proto/error.h"
#include "proto/key.h"
#include "proto/text.h"
#include "settings/file.h"
#include "settings/table.h"
#include "store/engine/url.h"

namespace crashfold {
namespace {

constexpr const char* kSystemSymbols = "/var/lib/crashfold-symbols";

/// Our folder in an XDG base directory. Empty if the user has no home.
Path base_directory(const char* name, const char* under_home) {
  if (const Path named = variable(name); named.is_absolute()) return named / "crashfold";
  const Path home = variable("HOME");
  return home.empty() ? Path() : home / under_home / "crashfold";
}

SettingSource from_file() {
  if (const Path named = variable("CRASHFOLD_CONFIG"); !named.empty()) {
    return read_settings_file(named);
  }
  const Path folder = base_directory("XDG_CONFIG_HOME", ".config");
  std::error_code unreachable;
  if (folder.empty() || !exists(folder / "config.toml", unreachable)) return {};
  return read_settings_file(folder / "config.toml");
}

/// The file of this name beside the settings file, or empty.
std::string beside_settings(const char* name) {
  const Path named = variable("CRASHFOLD_CONFIG");
  const Path folder =
      named.empty() ? base_directory("XDG_CONFIG_HOME", ".config") : named.parent_path();
  std::error_code unreachable;
  if ((named.empty() && folder.empty()) || !exists(folder / name, unreachable)) return "";
  return folder / name;
}

SettingSource from_environment() {
  SettingSource source;
  for (const Setting& setting : all_settings()) {
    const std::string name = setting.variable_name();
    const std::string values = variable(name);
    // Under `crashfold run`, the socket and the spool are that run's, and for the handler alone.
    if (setting.is_path && contains(values, "/crashfold-run-")) continue;
    for (const std::string_view value : split(values, setting.separator)) {
      if (!value.empty()) source[setting.name].push_back({std::string(value), name});
    }
  }
  return source;
}

SettingSource from_flags(const GivenSettings& flags) {
  SettingSource source;
  for (const auto& [name, values] : flags) {
    for (const std::string& value : values) source[name].push_back({value, "--" + name});
  }
  return source;
}

/// Why the setting's path can't give symbols, or empty.
std::string path_problem(std::string_view setting, const Path& path) {
  const bool wants_file = setting == "exe";
  if (path.empty() || (!wants_file && setting != "debug-dir" && setting != "sysroot")) return "";
  std::error_code error;
  const bool is_folder = is_directory(path, error);
  if (error) return fmt::format("{}: {}", path.native(), error.message());
  if (is_folder != wants_file) return "";
  return fmt::format("{} is {}", path.native(),
                     wants_file ? "a folder, not a file" : "not a folder");
}

}  // namespace

Settings load_settings(const GivenSettings& flags) {
  Settings settings;
  if (const Path data = base_directory("XDG_DATA_HOME", ".local/share"); !data.empty()) {
    settings.db = data / "crashes.db";
    settings.symbols.store = data / "symbols";
  }
  if (const Path cache = base_directory("XDG_CACHE_HOME", ".cache"); !cache.empty()) {
    settings.symbols.cache = cache / "symbols";
  }
  settings.symbols.cache_bytes = 2000 * kMegabyte;
  settings.symbols.system_store = kSystemSymbols;
  if (const Path state = base_directory("XDG_STATE_HOME", ".local/state"); !state.empty()) {
    settings.spool = state / "spool";
    settings.daemon.forward.queue = state / "queue";
  }
  settings.rules = beside_settings("rules.toml");
  const std::string own_database = settings.db;
  const std::string own_spool = settings.spool;
  const std::array sources{from_file(), from_environment(), from_flags(flags)};  // Weakest first.
  for (auto source = sources.begin(); source != sources.end(); ++source) {
    for (const Setting& setting : all_settings()) {
      const auto sets_it = [&](const SettingSource& s) { return s.contains(setting.name); };
      if (!sets_it(*source) || std::any_of(source + 1, sources.end(), sets_it)) continue;
      for (const auto& [value, origin] : source->at(setting.name)) {
        try {
          setting.apply(settings, value);
        } catch (const Error& error) {
          fail("{}: {}", origin, error.what());
        }
        const std::string problem = path_problem(setting.name, value);
        if (problem.empty()) continue;
        if (source + 1 == sources.end()) fail("{}: {}", origin, problem);
        settings.warnings.push_back(fmt::format("{}: {}", origin, problem));
      }
    }
  }
  if (std::ranges::none_of(sources, [](const auto& s) { return s.contains("debuginfod"); })) {
    const std::string urls = variable("DEBUGINFOD_URLS");
    for (const std::string_view url : split(urls, ' ')) {
      // Fedora's has words such as "ima:enforcing" among the servers.
      if (contains(url, "://")) settings.symbols.debuginfod.emplace_back(url);
    }
  }
  if (settings.printers.empty()) {
    const Path beside_rules = Path(settings.rules).replace_filename("printers.toml");
    std::error_code unreachable;
    settings.printers = !settings.rules.empty() && exists(beside_rules, unreachable)
                            ? beside_rules.native()
                            : beside_settings("printers.toml");
  }
  settings.own_spool = settings.spool == own_spool;
  settings.drains_spool =
      !settings.spool.empty() && (settings.spool != own_spool || settings.db == own_database);
  return settings;
}

std::vector<std::string> spools_of_store(const Settings& settings) {
  const bool is_socket = settings.use_daemon && !settings.use_hub;
  if (!settings.use_daemon && !settings.own_db && !store::is_postgres_url(settings.db)) {
    return {settings.db + ".spool"};
  }
  if (settings.spool.empty()) return {};
  if (is_socket ? !settings.own_spool : !settings.use_hub && settings.own_db)
    return {settings.spool};
  // Nothing is beside a server, so each has a folder beside the user's spool.
  std::vector<std::string> folders = settings.hub.urls;
  if (is_socket) folders = {std::filesystem::absolute(settings.socket).lexically_normal()};
  if (!settings.use_daemon) folders = {store::without_password(settings.db)};
  for (std::string& server : folders) {
    server = fmt::format("{}{:016x}", stem_of_server_spools(settings), hash64(server));
  }
  return folders;
}

std::string stem_of_server_spools(const Settings& settings) {
  return (Path(settings.spool) / "").parent_path().native() + '-';
}

std::string default_socket() {
  const Path folder = base_directory("XDG_RUNTIME_DIR", ".local/state");
  if (folder.empty()) fail("HOME is not set, so name a socket with --socket PATH");
  return folder / "crashfold.sock";
}

}  // namespace crashfold
