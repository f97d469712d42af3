#include "symbolizer/stored.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "os/folder.h"
#include "proto/error.h"
#include "proto/text.h"
#include "symbolizer/index/indexed_image.h"
#include "symbolizer/modules.h"

namespace crashfold {
namespace {

constexpr time_t kUseResolution = 3600;

/// Sets the time by which the cache evicts. That changes the file's stamp, so it is done rarely.
void note_use(const Path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && status.st_mtime < time(nullptr) - kUseResolution) {
    utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  }
}

void join_index(const Path& path, const std::optional<User>& reader, const std::string& build_id,
                OpenedImage& opened) {
  if (opened.sources.emplace_back(path, stamp_of(path)).second == 0 || !may_read(reader, path)) {
    return;
  }
  try {
    auto file = std::make_unique<const index::File>(open_as(reader, path), path);
    // One that is stored under a hash of its contents states no id.
    const std::string& stated = file->reader.identity().build_id;
    if (stated != build_id && (opened.image || !stated.empty())) {
      fail("{}: the index of another build", path.native());
    }
    opened.image = index::make_indexed_image(std::move(file), opened.image);
    if (opened.image->detail() == Detail::lines) opened.skipped_debug_file.clear();
    opened.failure.clear();
  } catch (const Error& error) {
    if (opened.image) {
      opened.image = index::with_damage(opened.image, error.what());
    } else {
      opened.failure = error.what();
    }
  }
}

struct UserCache {
  struct Entry {
    std::filesystem::file_time_type used;
    std::string build_id;
    std::uint64_t bytes;
  };

  explicit UserCache(const Path& folder) : store(folder) {
    std::error_code gone;
    for (const StoredBuild& build : store.list()) {
      entries.push_back({last_write_time(Path(build.path), gone), build.build_id, build.bytes});
      bytes += build.bytes;
    }
    std::ranges::sort(entries, std::greater{}, &Entry::used);
  }

  SymbolStore store;
  std::vector<Entry> entries;  ///< The last used first.
  std::uint64_t bytes = 0;
};

}  // namespace

std::optional<SymbolStore> cache_of(const SymbolPaths& paths) {
  if (paths.cache.empty()) return std::nullopt;
  return SymbolStore(Path(paths.cache) /
                     std::to_string(paths.reader ? paths.reader->uid : geteuid()));
}

void join_indexes(const SymbolPaths& paths, const std::string& build_id, OpenedImage& opened) {
  if (!is_build_id(build_id)) return;
  // Of two that know as much, the later one answers.
  if (const auto cache = cache_of(paths)) {
    note_use(cache->path_of(build_id));
    join_index(cache->path_of(build_id), std::nullopt, build_id, opened);
  }
  for (const std::string& folder : {paths.system_store, paths.store}) {
    if (folder.empty()) continue;
    join_index(SymbolStore(folder).path_of(build_id), paths.reader, build_id, opened);
  }
}

void join_indexes(const SymbolPaths& paths, OpenedImage& opened) {
  if (opened.image) join_indexes(paths, std::string(opened.image->identity().build_id), opened);
}

bool has_stored_lines(const SymbolPaths& paths, const std::string& build_id) {
  OpenedImage stored;
  join_indexes(paths, build_id, stored);
  return stored.image && stored.image->detail() == Detail::lines && stored.image->damage().empty();
}

std::vector<std::string> stored_ids(const SymbolPaths& paths, std::string_view module) {
  std::set<std::string> ids;
  const auto search = [&](const SymbolStore& store) {
    for (std::string& id : store.ids_named(file_name(module))) ids.insert(std::move(id));
  };
  if (const auto cache = cache_of(paths)) search(*cache);
  for (const std::string& folder : {paths.system_store, paths.store}) {
    if (!folder.empty()) search(SymbolStore(folder));
  }
  return {ids.begin(), ids.end()};
}

void cache_module(const SymbolPaths& paths, const std::string& name, const std::string& build_id,
                  const SharedFiles& files) {
  ModuleCache modules(paths);
  modules.use_files(files);
  const auto elf =
      std::dynamic_pointer_cast<const SurveyedImage>(modules.find(name, build_id)->elf);
  if (!elf || elf->identity().build_id != build_id) return;
  const bool has_checks = elf->identity().has_instructions;

  SymbolPaths added = paths;
  added.cache.clear();
  OpenedImage kept;
  join_indexes(added, build_id, kept);
  if (kept.image && kept.image->detail() >= elf->detail() &&
      kept.image->identity().has_instructions &&
      std::ranges::count(stored_ids(added, name), build_id) > 0) {
    return;
  }
  const SymbolStore cache = cache_of(paths).value();
  const Change change = cache.put(build_id, *elf, has_checks ? elf.get() : nullptr);
  cache.add_name(build_id, file_name(name));
  if (change == Change::unchanged) return;
  // One that can never fit must not push the others out.
  if (cache.describe(build_id).bytes > paths.cache_bytes) cache.remove(build_id);
  trim_cache(paths);
}

void trim_cache(const SymbolPaths& paths) {
  std::vector<UserCache> users;
  std::uint64_t total = 0;
  for (const std::string& user : names_in(paths.cache)) {
    if (parse_number<uid_t>(user)) total += users.emplace_back(Path(paths.cache) / user).bytes;
  }
  while (total > paths.cache_bytes) {
    UserCache& largest = *std::ranges::max_element(users, {}, &UserCache::bytes);
    const UserCache::Entry& oldest = largest.entries.back();
    largest.store.remove(oldest.build_id);
    largest.bytes -= oldest.bytes;
    total -= oldest.bytes;
    largest.entries.pop_back();
  }
}

}  // namespace crashfold
