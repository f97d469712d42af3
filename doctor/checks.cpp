#include "doctor/checks.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>

#include "capture/companions.h"
#include "capture/process.h"
#include "ingest/delivery.h"
#include "os/environment.h"
#include "os/unix_socket.h"
#include "proto/error.h"
#include "proto/text.h"
#include "proto/wire.h"
#include "report/facts.h"
#include "service/service.h"
#include "store/engine/url.h"

namespace crashfold {
namespace {

using enum Finding::Level;

constexpr size_t kBacklog = 100;
constexpr int kAnswerMilliseconds = 2000;
constexpr const char* kSystemSpool = "/var/spool/crashfold";
constexpr std::uintmax_t kLeastFreeBytes = 1 << 20;

std::string reason(int error) { return std::generic_category().message(error); }

/// Why this user can't write at `path`, or make it. Empty if they can.
std::string obstacle_to_writing(const Path& path) {
  std::error_code error;
  Path nearest = absolute(path);
  while (nearest.has_relative_path() && !exists(nearest, error)) nearest = nearest.parent_path();
  if (nearest != absolute(path) && !is_directory(nearest, error)) {
    return fmt::format("{} is not a folder", nearest.native());
  }
  if (access(nearest.c_str(), W_OK) != 0)
    return fmt::format("{}: {}", nearest.native(), reason(errno));
  return space(nearest, error).available < kLeastFreeBytes ? "its disk is full" : "";
}

Finding check_library(const Settings&) { return {ok, {}, capture::handler_library()}; }

/// The kernel accepts connections for a stopped daemon too. A live one answers an empty input.
bool answers(const Descriptor& connection) {
  shutdown(connection.get(), SHUT_WR);
  pollfd reply{.fd = connection.get(), .events = POLLIN};
  return poll(&reply, 1, kAnswerMilliseconds) > 0;
}

Finding check_socket(const Settings& settings) {
  const std::string path = settings.socket.empty() ? default_socket() : settings.socket;
  const Descriptor connection = connect_unix(path);
  const int error = errno;
  const bool is_store = settings.use_daemon && !settings.use_hub;
  const Finding::Level level = is_store ? problem : note;
  if (connection && answers(connection)) return {ok, {}, "a daemon answers at " + path};
  if (connection) {
    return {level,
            {},
            fmt::format("the daemon at {} is silent: stopped, or overloaded", path),
            "Continue or restart it. The handler's crashes wait in the spool."};
  }
  if (error == ENOENT && !is_store) {
    if (access(kSystemSpool, F_OK) == 0 && variable("CRASHFOLD_SPOOL").empty()) {
      return {note,
              {},
              "you run no daemon, so outside crashfold run the handler reports to the system's",
              "See those crashes with: crashfold list --system"};
    }
    return {ok, {}, fmt::format("no daemon at {}; none is needed", path)};
  }
  if (error == ENOENT) return {level, {}, "no daemon at " + path, "Start one: crashfold serve"};
  if (std::error_code unknown; error == ECONNREFUSED && !is_socket(Path(path), unknown)) {
    return {level, {}, path + " is not a socket", "Name the daemon's with --socket."};
  }
  if (error == ECONNREFUSED) {
    return {level, {}, path + " is stale: its daemon has died", "Start it again: crashfold serve"};
  }
  return {level,
          {},
          fmt::format("{} is unreachable: {}", path, reason(error)),
          "Check the modes of the socket and its folders."};
}

Finding check_spool(const Settings& settings) {
  const std::string& folder = settings.spool;
  const char* elsewhere = "Set CRASHFOLD_SPOOL to a folder that you can write to.";
  if (folder.empty()) return {problem, {}, "there is none, as HOME is not set", elsewhere};
  if (const std::string obstacle = obstacle_to_writing(folder); !obstacle.empty()) {
    return {problem, {}, fmt::format("{} can't be written ({})", folder, obstacle), elsewhere};
  }
  if (!exists(Path(folder))) return {ok, {}, folder + " is missing, and will be made on need"};
  const size_t waiting = Spool(folder).list().size();
  const std::string drain = "Store them: crashfold ingest " + folder;
  const std::string text = fmt::format(
      "{} holds {}", folder, report::counted(static_cast<long>(waiting), "crash", "crashes"));
  if (waiting >= kSpoolMaxFiles || exists(Path(folder) / CRASHFOLD_SPOOL_FULL_MARK)) {
    return {problem, {}, text + ", and has been too full to take more", drain};
  }
  return waiting < kBacklog ? Finding{ok, {}, text} : Finding{note, {}, text, drain};
}

/// A mistyped or retired URL leaves them behind.
Findings check_stranded(const Settings& settings) {
  if (settings.spool.empty()) return {};
  const Path stem = stem_of_server_spools(settings);
  const std::vector<std::string> awaited = spools_of_store(settings);
  Findings findings;
  std::error_code unreachable;
  for (const auto& entry : std::filesystem::directory_iterator(stem.parent_path(), unreachable)) {
    const Path& folder = entry.path();
    if (folder.native().starts_with(stem.native()) && is_directory(folder, unreachable) &&
        std::ranges::count(awaited, folder.native()) == 0 && !Spool(folder).list().empty()) {
      findings.push_back({note, "spool",
                          fmt::format("crashes wait in {} for another server", folder.native()),
                          "To store them here instead: crashfold ingest " + folder.native()});
    }
  }
  return findings;
}

Finding check_database(const Settings& settings) {
  if (settings.use_daemon) return {ok, {}, settings.use_hub ? "the hub's" : "the daemon's"};
  const GroupList list = Service(settings.db, store::Access::read).handle(ListGroups{.limit = 1});
  if (store::is_postgres_url(settings.db)) {
    return {ok,
            {},
            fmt::format("{} holds {}", store::without_password(settings.db),
                        report::counted(list.crash_count, "crash", "crashes"))};
  }
  // SQLite makes its journal beside the database.
  for (const Path& path : {Path(settings.db), absolute(Path(settings.db)).parent_path()}) {
    if (const std::string obstacle = obstacle_to_writing(path); !obstacle.empty()) {
      return {problem,
              {},
              fmt::format("{} can't be written ({})", settings.db, obstacle),
              "Name another with --db PATH."};
    }
  }
  return {ok,
          {},
          fmt::format("{} holds {}{}", settings.db,
                      report::counted(list.crash_count, "crash", "crashes"),
                      must_spool(settings) ? "; from here, run spools for the next query" : "")};
}

Finding check_ptrace(const Settings&) {
  capture::unwinder_program();
  const int scope = capture::ptrace_scope();
  if (scope == 0 || (scope < 3 && geteuid() == 0)) {
    return {ok, {}, "Yama doesn't restrict capture, --timeout or --threads"};
  }
  return {note,
          {},
          fmt::format("kernel.yama.ptrace_scope is {}, so {}", scope,
                      scope == 1   ? "capture needs root"
                      : scope == 2 ? "capture, --timeout and --threads need root"
                                   : "capture, --timeout and --threads can't work"),
          scope < 3 ? "To lift that: sudo sysctl kernel.yama.ptrace_scope=0"
                    : "Only a reboot with a lower value lifts that."};
}

Finding check_ucx(const Settings&) {
  const char* actions = std::getenv("UCX_HANDLE_ERRORS");
  const char* signals = std::getenv("UCX_ERROR_SIGNALS");
  const auto has = [&](std::string_view word) {
    return std::ranges::count(split(actions, ','), word) > 0;
  };
  if (signals != nullptr && !contains(signals, "SEGV")) {
    return {note,
            {},
            fmt::format("with UCX_ERROR_SIGNALS={}, UCX prints no trace of a SIGSEGV", signals),
            "Unset it, or use crashfold run, which needs none."};
  }
  if (actions == nullptr) {
    return {ok, {}, "default settings; recent releases log a trace only with UCX_HANDLE_ERRORS=bt"};
  }
  if (has("freeze") || has("debug")) {
    return {
        note,
        {},
        fmt::format("with UCX_HANDLE_ERRORS={}, a crashed process waits for a debugger", actions),
        "Record one with crashfold capture PID, or set UCX_HANDLE_ERRORS=bt."};
  }
  if (has("bt")) return {ok, {}, fmt::format("UCX_HANDLE_ERRORS={} logs traces", actions)};
  return {note,
          {},
          fmt::format("with UCX_HANDLE_ERRORS={}, UCX prints no trace", actions),
          "Set UCX_HANDLE_ERRORS=bt, or use crashfold run, which needs none."};
}

}  // namespace

Finding finding_of(std::string_view error) {
  const std::vector<std::string_view> lines = split(error, '\n');
  return {problem, {}, std::string(lines[0]), lines.size() > 1 ? std::string(trim(lines[1])) : ""};
}

Findings check_setup(const Settings& settings) {
  using Check = std::pair<const char*, Finding (*)(const Settings&)>;
  Findings findings;
  for (const auto& [subject, check] :
       {Check{"handler", check_library}, Check{"database", check_database},
        Check{"socket", check_socket}, Check{"spool", check_spool}, Check{"ptrace", check_ptrace},
        Check{"UCX", check_ucx}}) {
    try {
      findings.push_back(check(settings));
    } catch (const std::exception& error) {
      findings.push_back(finding_of(error.what()));
    }
    findings.back().subject = subject;
  }
  std::ranges::move(check_stranded(settings), back_inserter(findings));
  const auto socket = std::ranges::find(findings, "socket", &Finding::subject);
  // A daemon that is silent would keep a request waiting.
  std::ranges::move(check_hubs(settings, socket->level == ok), back_inserter(findings));
  return findings;
}

}  // namespace crashfold
