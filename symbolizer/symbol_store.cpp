#include "symbolizer/symbol_store.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <functional>
#include <map>

#include "os/folder.h"
#include "proto/error.h"
#include "proto/text.h"
#include "symbolizer/index/indexed_image.h"
#include "symbolizer/index/writer.h"
#include "symbolizer/unwind_tables.h"

namespace crashfold {
namespace {

constexpr std::string_view kSuffix = ".index";
constexpr std::string_view kByName = "by-name";

bool is_file_name(std::string_view name) {
  return !name.empty() && name.size() <= NAME_MAX && name != "." && name != ".." &&
         !contains(name, "/") && name.find('\0') == std::string_view::npos;
}

/// Nothing if there is no index, or a damaged one.
std::optional<index::Draft> read_draft(const Path& path) {
  try {
    return index::File(open_regular(path), path).reader.draft();
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// More is better. Debug info that lacked a part gives fewer scopes.
auto richness(const index::Draft& draft) {
  return std::tuple(draft.header.detail, draft.parts[index::kDamage].empty(),
                    draft.parts[index::kScopes].size());
}

/// Takes from `other` the checks and the lines, if they are better. Returns whether any were.
bool improve(index::Draft& draft, index::Draft& other) {
  const auto take = [&](size_t first, size_t end) {
    for (size_t part = first; part < end; ++part) draft.parts[part].swap(other.parts[part]);
  };
  const bool has_lines = !other.parts[index::kScopes].empty() && richness(other) > richness(draft);
  const bool has_checks = other.header.has_instructions > draft.header.has_instructions;
  if (has_lines) {
    draft.header.detail = other.header.detail;
    take(index::kFirstLine, index::kPartCount);
  }
  if (has_checks) {
    // A debug file's segments have lost their offsets, so it may have had another base.
    const Detail detail = draft.header.detail;
    draft.header = other.header;
    draft.header.detail = detail;
    take(0, index::kFirstLine);
  }
  return has_lines || has_checks;
}

}  // namespace

bool is_build_id(std::string_view text) {
  return !text.empty() && text.size() <= 128 && std::ranges::all_of(text, is_hex);
}

Path SymbolStore::path_of(std::string_view build_id) const {
  if (!is_build_id(build_id)) fail("\"{}\" is not a build id", build_id);
  return folder_ / fmt::format("{}{}", build_id, kSuffix);
}

std::vector<std::string> SymbolStore::ids_named(std::string_view name) const {
  if (!is_file_name(name)) return {};
  std::vector<std::string> ids = names_in(folder_ / kByName / name);
  std::erase_if(ids, std::not_fn(is_build_id));
  return ids;
}

StoredBuild SymbolStore::describe(const std::string& build_id, bool verify) const {
  StoredBuild build{.build_id = build_id, .path = path_of(build_id)};
  try {
    const Mapping file(open_regular(build.path));
    build.bytes = file.bytes().size();
    const index::Reader reader(file.bytes());
    if (verify) std::ignore = reader.draft();
    build.detail = reader.detail();
    build.has_checks = reader.identity().has_instructions;
    build.damage = reader.damage();
  } catch (const Error& error) {
    build.damage = error.what();
  }
  return build;
}

std::vector<StoredBuild> SymbolStore::list(bool verify) const {
  std::map<std::string, std::vector<std::string>> names;
  for (const std::string& name : names_in(folder_ / kByName)) {
    for (const std::string& id : ids_named(name)) names[id].push_back(name);
  }
  std::vector<StoredBuild> builds;
  for (const Path file : names_in(folder_)) {
    const std::string id = file.stem();
    if (file.extension() != kSuffix || !is_build_id(id)) continue;
    builds.emplace_back(describe(id, verify)).names = std::move(names[id]);
  }
  std::ranges::sort(builds, {}, [](const auto& b) { return std::tie(b.names, b.build_id); });
  return builds;
}

/// Writers take turns. Readers need no lock, since a file is only ever replaced whole.
Descriptor SymbolStore::lock() const {
  create_private_folder(folder_);
  Descriptor file(open((folder_ / ".lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0660));
  if (!file || flock(file.get(), LOCK_EX) != 0) fail_errno("{}", folder_.native());
  // Whoever left a draft behind is dead.
  std::error_code ignored;
  for (const std::string& name : names_in(folder_)) {
    if (name.starts_with('.') && name.ends_with(".tmp") &&
        is_build_id(Path(name).stem().c_str() + 1)) {
      std::filesystem::remove(folder_ / name, ignored);
    }
  }
  return file;
}

Change SymbolStore::put(const std::string& build_id, const SurveyedImage& lines,
                        const SurveyedImage* checks) const {
  const Path path = path_of(build_id);
  const StoredBuild old = describe(build_id, true);
  const bool is_sound = old.damage.empty();
  const bool needs_lines = !is_sound || old.detail < lines.detail();
  const bool needs_checks = checks != nullptr && !old.has_checks;
  if (!needs_lines && !needs_checks) return Change::unchanged;
  index::Draft fresh = index::start_draft(needs_checks ? *checks : lines);
  if (needs_lines) index::write_lines(lines, fresh);
  if (needs_checks) index::write_checks(*checks, fresh);

  const Descriptor turn = lock();
  std::optional<index::Draft> stored = read_draft(path);
  if (stored && !improve(*stored, fresh)) return Change::unchanged;
  if (!stored && !needs_lines) index::write_lines(lines, fresh);  // It was removed meanwhile.
  write_file_atomically(path, index::seal(stored ? *stored : fresh));
  return stored ? Change::upgraded : Change::added;
}

bool SymbolStore::add_name(const std::string& build_id, std::string_view name) const {
  const Path mark = folder_ / kByName / name / build_id;
  if (!is_file_name(name) || stamp_of(mark) != 0) return false;
  const Descriptor turn = lock();
  std::error_code reported_below;
  create_directories(mark.parent_path(), reported_below);
  if (!Descriptor(open(mark.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666))) {
    fail_errno("{}", mark.native());
  }
  return true;
}

void SymbolStore::remove(const std::string& build_id) const {
  const Descriptor turn = lock();
  std::error_code error;
  std::filesystem::remove(path_of(build_id), error);
  if (error) fail("{}: {}", path_of(build_id).native(), error.message());
  std::filesystem::remove(unwind_tables_in(folder_, build_id), error);
  for (const std::string& name : names_in(folder_ / kByName)) {
    const Path folder = folder_ / kByName / name;
    if (std::filesystem::remove(folder / build_id, error)) std::filesystem::remove(folder, error);
  }
}

}  // namespace crashfold
