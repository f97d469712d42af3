#include "symbolizer/debuginfod.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "os/environment.h"
#include "os/folder.h"
#include "proto/key.h"
#include "proto/text.h"
#include "remote/http.h"
#include "symbolizer/stored.h"
#include "symbolizer/symbol_store.h"

namespace crashfold {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kRemembered{600};

constexpr std::chrono::days kKeptUnused{7};

std::int64_t limit(const char* name, std::int64_t otherwise) {
  return parse_number<std::int64_t>(variable(name)).value_or(otherwise);
}

Path cache_folder() {
  constexpr std::pair<const char*, const char*> kPlaces[] = {
      {"DEBUGINFOD_CACHE_PATH", ""},
      {"XDG_CACHE_HOME", "debuginfod_client"},
      {"HOME", ".cache/debuginfod_client"}};
  for (const auto& [name, rest] : kPlaces) {
    if (const Path root = variable(name); !root.empty()) return root / rest;
  }
  fail("debuginfod needs a cache: set DEBUGINFOD_CACHE_PATH");
}

std::vector<http::Header> extra_headers() {
  std::vector<http::Header> headers;
  const Path path = variable("DEBUGINFOD_HEADERS_FILE");
  const std::string text = path.empty() ? "" : read_file(path, 64 << 10);
  for (const std::string_view line : split(text, '\n')) {
    if (const size_t colon = line.find(':'); colon != std::string_view::npos)
      headers.push_back(
          {std::string(line.substr(0, colon)), std::string(trim(line.substr(colon + 1)))});
  }
  return headers;
}

/// As elfutils' client does, so that the cache doesn't grow for ever where that never runs.
void drop_unused(const Path& cache) {
  const std::time_t oldest = std::time(nullptr) - std::chrono::seconds(kKeptUnused).count();
  std::error_code gone;
  for (const auto& folder : std::filesystem::directory_iterator(cache, gone)) {
    if (!is_build_id(folder.path().filename().native())) continue;
    for (const char* name : {"debuginfo", "executable"}) {
      const Path entry = folder.path() / name;
      if (struct stat status{}; stat(entry.c_str(), &status) == 0 && status.st_atime < oldest)
        remove(entry, gone);
    }
    rmdir(folder.path().c_str());
  }
}

/// Saves the server's file as `entry`, which is CACHE/BUILD_ID/ARTIFACT.
http::Downloaded download(std::string_view server, const Path& entry) {
  const Path folder = entry.parent_path();
  create_private_folder(folder.parent_path());
  drop_unused(folder.parent_path());
  create_private_folder(folder);
  const Path draft = fmt::format("{}.{}", entry.native(), Key::unique().hex());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) fail_errno("{}", draft.native());
  const std::unique_ptr<const char, int (*)(const char*)> removal(draft.c_str(), unlink);
  if (server.ends_with('/')) server.remove_suffix(1);
  const http::Downloaded outcome = http::download(
      {.url = fmt::format("{}/buildid/{}/{}", server, folder.filename().native(),
                          entry.filename().native()),
       .headers = extra_headers(),
       .silence = std::chrono::seconds(std::max<std::int64_t>(limit("DEBUGINFOD_TIMEOUT", 10), 0)),
       .timeout = std::chrono::seconds(limit("DEBUGINFOD_MAXTIME", 300)),
       .max_size = static_cast<size_t>(limit("DEBUGINFOD_MAXSIZE", 2'000'000'000))},
      file.get());
  if (outcome == http::Downloaded::whole && rename(draft.c_str(), entry.c_str()) != 0)
    fail_errno("{}", entry.native());
  return outcome;
}

/// An empty file in the cache records a miss.
bool is_known(const Path& entry) {
  struct stat status{};
  return stat(entry.c_str(), &status) == 0 &&
         (status.st_size > 0 || std::time(nullptr) - status.st_mtime < kRemembered.count());
}

/// Throws `Error` if no server has the file and one of them couldn't tell.
void ask_servers(const SymbolPaths& paths, const Path& entry) {
  struct Outage {
    Clock::time_point until;
    std::string reason;
  };
  static std::mutex mutex;
  static std::map<std::string, Outage> outages;
  const std::lock_guard lock(mutex);
  std::string problem;
  for (const std::string& server : paths.debuginfod) {
    Outage& outage = outages[server];
    std::string reason = outage.reason;
    if (Clock::now() >= outage.until) {
      try {
        const http::Downloaded outcome = download(server, entry);
        if (outcome == http::Downloaded::whole) return;
        if (outcome == http::Downloaded::absent) continue;
        if (outcome == http::Downloaded::too_slow)
          fail("no answer within DEBUGINFOD_TIMEOUT or _MAXTIME");
        reason = "it is larger than DEBUGINFOD_MAXSIZE";
      } catch (const Error& error) {
        reason = error.what();
        outage = {Clock::now() + kRemembered, reason};
      }
    }
    // A URL may hold a password, and warnings are stored.
    problem = fmt::format("debuginfod at {}: {}", server.substr(server.rfind('@') + 1), reason);
  }
  if (!problem.empty()) fail("{}", problem);
  write_file_atomically(entry, "");
}

/// A wrong answer is turned into a miss, or it would stay in the cache for good.
ElfFile open_answer(const Path& entry, const std::string& build_id) {
  const Descriptor answer = open_regular(entry);
  try {
    ElfFile file(answer, ElfFile::Kind::any);
    if (file.identity().build_id != build_id) fail("from another build");
    return file;
  } catch (const Error& error) {
    write_file_atomically(entry, "");
    fail("debuginfod's answer: {}", error.what());
  }
}

}  // namespace

std::optional<ElfFile> fetch(const SymbolPaths& paths, Artifact artifact,
                             const std::string& build_id, OpenedImage& opened) {
  const bool is_id = build_id.size() >= 4 && build_id.size() <= 128 && build_id.size() % 2 == 0 &&
                     std::ranges::all_of(build_id, is_hex);
  if (paths.debuginfod.empty() || !is_id || has_stored_lines(paths, build_id)) return std::nullopt;
  try {
    const Path cache = cache_folder();
    const Path entry =
        cache / build_id / (artifact == Artifact::debuginfo ? "debuginfo" : "executable");
    if (!is_known(entry)) ask_servers(paths, entry);
    std::error_code absent;
    if (file_size(entry, absent) > 0 && !absent) {
      ElfFile file = open_answer(entry, build_id);
      opened.try_path(entry);
      opened.skipped_debug_file.clear();
      return file;
    }
  } catch (const Error& error) {
    opened.skipped_debug_file = error.what();
  }
  opened.expiry = Clock::now() + kRemembered;
  return std::nullopt;
}

}  // namespace crashfold
