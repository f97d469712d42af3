#include "spool/spool.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>

#include "input/bundle.h"
#include "os/folder.h"
#include "proto/error.h"
#include "proto/text.h"
#include "proto/wire.h"

namespace crashfold {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> kSuffixes{CRASHFOLD_SPOOL_SUFFIX, ".json", ".bundle.gz"};
constexpr std::array<size_t, 3> kMaxSizes{kWireMaxRecordSize, 32 << 20, kMaxBundleBytes};
constexpr std::string_view kDamaged = ".damaged";
constexpr size_t kMaxDamagedFiles = 100;
constexpr size_t kKeyDigits = 32;
constexpr std::chrono::hours kMaxDraftAge{1};

bool has_key_at(std::string_view name, size_t position) {
  return name.size() >= position && Key::from_hex(name.substr(position, kKeyDigits));
}

bool is_draft(std::string_view name) {
  return name.starts_with('.') && name.ends_with(".tmp") && has_key_at(name, 1);
}

bool is_set_aside(std::string_view name) { return name.ends_with(kDamaged) && has_key_at(name, 0); }

}  // namespace

bool is_spool_litter(std::string_view name) {
  return is_draft(name) || is_set_aside(name) || name.starts_with(kAskedPrefix) ||
         name == CRASHFOLD_SPOOL_FULL_MARK;
}

std::optional<SpoolEntry> SpoolEntry::from_name(std::string_view name) {
  const std::optional<Key> key = Key::from_hex(name.substr(0, kKeyDigits));
  if (!key) return std::nullopt;
  const std::string_view stem = name.substr(0, name.find('.'));
  const auto crashes = parse_number<std::uint64_t>(stem.substr(stem.find('-') + 1));
  for (const Kind kind : {Kind::record, Kind::request, Kind::bundle}) {
    if (const SpoolEntry entry{*key, kind, kind == Kind::bundle ? crashes.value_or(0) : 0};
        entry.name() == name)
      return entry;
  }
  return std::nullopt;
}

std::string SpoolEntry::name() const {
  return fmt::format("{}{}{}", key.hex(), kind == Kind::bundle ? fmt::format("-{}", crashes) : "",
                     kSuffixes.at(static_cast<size_t>(kind)));
}

std::vector<SpoolEntry> Spool::list() const {
  std::error_code error;
  std::vector<SpoolEntry> entries;
  for (const std::string& name : names_in(folder_, error)) {
    if (const auto entry = SpoolEntry::from_name(name)) entries.push_back(*entry);
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    fail("{}: {}", folder_.native(), error.message());
  }
  return entries;
}

std::optional<SpoolFile> Spool::read(const SpoolEntry& entry) const {
  const std::string name = path(entry);
  const Descriptor file(
      open(name.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY));
  if (!file && errno == ENOENT) return std::nullopt;
  if (!file && errno == ELOOP) throw DamagedEntry(name + ": a link, not a spooled crash");
  if (!file && errno == EACCES) {
    fail("{}: this user may not read it. A shared spool needs mode 3777 and its reader's group",
         name);
  }
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) fail_errno("{}", name);
  if (!S_ISREG(status.st_mode)) throw DamagedEntry(name + ": not a regular file");
  if (status.st_nlink > 1) throw DamagedEntry(name + ": a link, not a spooled crash");
  // A link that was removed after the opening would leave another user's file with one name.
  struct stat named{};
  if (lstat(name.c_str(), &named) != 0 || named.st_ino != status.st_ino) return std::nullopt;
  const size_t limit = kMaxSizes.at(static_cast<size_t>(entry.kind));
  const auto size = static_cast<size_t>(status.st_size);
  if (size > limit) throw DamagedEntry(fmt::format("{}: larger than {} bytes", name, limit));

  SpoolFile result{.bytes = std::string(size, '\0'), .owner = status.st_uid};
  for (std::span<char> rest = result.bytes; !rest.empty();) {
    const size_t count = read_some(file.get(), rest, name);
    if (count == 0) fail("{}: cut short while it was read", name);
    rest = rest.subspan(count);
  }
  return result;
}

bool Spool::remove(const SpoolEntry& entry, std::optional<uid_t> owner) const {
  const Path name = path(entry);
  if (struct stat status{}; owner) {
    if (lstat(name.c_str(), &status) != 0) return errno == ENOENT;
    if (status.st_uid != *owner) return false;
  }
  return unlink(name.c_str()) == 0 || errno == ENOENT;
}

void Spool::remove_all(std::span<const SpoolEntry> entries, uid_t owner) const {
  constexpr size_t kWorthListing = 500;
  std::error_code unlisted;
  std::optional<std::set<Key>> present;
  if (entries.size() > kWorthListing) {
    present.emplace();
    for (const std::string& name : names_in(folder_, unlisted)) {
      if (const auto entry = SpoolEntry::from_name(name)) present->insert(entry->key);
    }
  }
  for (const SpoolEntry& entry : entries) {
    if (!present || present->contains(entry.key)) remove(entry, owner);
  }
}

void Spool::set_aside(const SpoolEntry& entry) const {
  std::error_code tried_again_later;
  fs::rename(path(entry), path(entry) += kDamaged, tried_again_later);
}

void Spool::write(const SpoolEntry& entry, std::string_view bytes) const {
  create_private_folder(folder_);
  if (bytes.size() > kMaxSizes.at(static_cast<size_t>(entry.kind))) {
    fail("{}: {} bytes are too many for one entry", folder_.native(), bytes.size());
  }
  // A node's queue is limited by its size instead.
  if (entry.kind != SpoolEntry::Kind::bundle && list().size() >= kSpoolMaxFiles) {
    fail("{0}: the spool is full. Empty it with: crashfold ingest {0}", folder_.native());
  }
  const Path draft = folder_ / fmt::format(".{}.tmp", entry.key.hex());
  write_file_atomically(draft, bytes);
  chmod(draft.c_str(), 0640);  // Whatever the umask, a shared spool's reader needs this.
  if (rename(draft.c_str(), path(entry).c_str()) != 0) fail_errno("{}", path(entry).native());
}

SpoolEntry Spool::add(const Submit& crashes, SpoolEntry::Kind kind) const {
  const bool is_bundle = kind == SpoolEntry::Kind::bundle;
  const SpoolEntry entry{Key::unique(), kind, is_bundle ? crashes.occurrences.size() : 0};
  write(entry, is_bundle ? pack_bundle(crashes) : submit_line(crashes));
  if (const Descriptor folder(open(folder_.c_str(), O_RDONLY | O_CLOEXEC)); folder)
    fsync(folder.get());
  return entry;
}

void Spool::remove_drafts() const {
  for (const std::string& name : names_in(folder_)) {
    if (is_draft(name)) unlink((folder_ / name).c_str());
  }
}

bool Spool::sweep() const {
  std::error_code ignored;
  std::vector<std::string> names = names_in(folder_);
  std::ranges::reverse(names);
  size_t damaged = 0;
  for (const std::string& name : names) {
    const Path file = folder_ / name;
    const bool is_surplus = is_set_aside(name) && ++damaged > kMaxDamagedFiles;
    const bool is_abandoned = is_draft(name) && fs::last_write_time(file, ignored) <
                                                    fs::file_time_type::clock::now() - kMaxDraftAge;
    if (is_surplus || is_abandoned) unlink(file.c_str());
  }
  return fs::remove(folder_ / CRASHFOLD_SPOOL_FULL_MARK, ignored);
}

}  // namespace crashfold
