#include "input/follower.h"

#include <sys/resource.h>
#include <unistd.h>

#include <limits>

#include "input/input.h"
#include "input/unpack.h"
#include "os/folder.h"
#include "proto/error.h"

namespace crashfold {
namespace {

using namespace std::chrono_literals;

constexpr off_t kShare = 64 << 20;
constexpr size_t kTailSize = 1024;
constexpr auto kSettling = 1s;
/// A program writes on to its rotated log until it is told to reopen it.
constexpr auto kLingering = 60s;

/// How many files may stay open. The rest is for the store and for binaries.
size_t share_of_descriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  return std::min<size_t>(limit.rlim_cur / 4, 4096);
}

}  // namespace

Follower::Follower(std::vector<std::string> names, Listener listener)
    : names_(std::move(names)),
      listener_(std::move(listener)),
      most_open_(share_of_descriptors()) {}

bool Follower::poll() {
  discover();
  bool has_more = false;
  for (auto at = files_.begin(); at != files_.end();) {
    File& file = at->second;
    const bool is_behind = file.is_due = read(at->first.second, file);
    if (open_ > most_open_) close_idle();
    has_more |= is_behind;
    if (is_behind || file.is_listed || Clock::now() - file.changed < kLingering) {
      ++at;
    } else {
      if (file.reader) file.reader->finish();
      open_ -= file.descriptor ? 1 : 0;
      at = files_.erase(at);
    }
  }
  return has_more;
}

void Follower::stop() {
  is_stopping_ = true;
  poll();
  for (auto& [identity, file] : files_) {
    if (file.reader) file.is_listed ? file.reader->leave() : file.reader->finish();
  }
}

void Follower::discover() {
  for (auto& [identity, file] : files_) file.is_listed = false;
  const InputList inputs = list_inputs(names_);
  for (const std::string& problem : inputs.problems) report(problem);
  for (const std::string& path : inputs.paths) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 && errno == ENOENT) continue;
    File& file = files_[{status.st_dev, status.st_ino}];
    file.is_listed = true;
    file.path = path;
    file.is_due |=
        status.st_size != file.version.size ||
        status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec != file.version.modified;
  }
}

/// Only an open file can be read on after it is rotated out of sight, so the latest stay open.
void Follower::close_idle() {
  std::vector<File*> open;
  for (auto& [identity, file] : files_) {
    if (file.descriptor) open.push_back(&file);
  }
  std::ranges::sort(open, {}, [](const File* file) {
    return std::pair(!file->is_listed, file->version.modified);
  });
  for (File* file : std::span(open).first(open.size() / 2 + 1)) {
    file->descriptor = {};
    --open_;
  }
}

bool Follower::read(ino_t inode, File& file) {
  if (!file.descriptor && file.is_due && file.is_listed) {
    try {
      file.descriptor = open_regular(file.path);
      ++open_;
    } catch (const Error& error) {
      if (access(file.path.c_str(), F_OK) == 0 || errno != ENOENT) report(error.what());
    }
  }
  struct stat status{};
  if (file.descriptor && (fstat(file.descriptor.get(), &status) != 0 || status.st_ino != inode)) {
    file.descriptor = {};  // It was replaced a moment ago.
    --open_;
  }
  if (file.descriptor) {
    const LogFile version = log_file(file.path, status);
    const LogFile before = std::exchange(file.version, version);
    if (before.size != version.size || before.modified != version.modified) {
      file.changed = Clock::now();
      if (file.reader && !holds_tail(file.descriptor, file)) finish_from_copy(file);
      if (!file.reader) begin(file);
    }
  }
  if (file.is_settling && (is_stopping_ || Clock::now() - file.changed >= kSettling)) {
    file.is_settling = false;
    if (file.is_listed) listener_.settled(file.path);
  }
  if (!file.reader) return false;
  if (file.offset < status.st_size && feed(file, file.descriptor, kShare)) return true;
  file.reader->pause();
  return false;
}

void Follower::begin(File& file) {
  const std::string head(read_at(file.descriptor, 0, kTailSize));
  if (is_telling(head)) file.reader = listener_.begin(file.path, head);
  file.is_settling = !file.reader && !head.empty();
}

/// Returns whether it stopped at `limit`.
bool Follower::feed(File& file, const Descriptor& from, off_t limit) {
  for (const off_t start = file.offset; file.offset - start < limit;) {
    // One read takes the tail too, so that no truncation can come between the check and the text.
    std::string_view block = read_at(from, file.offset - std::ssize(file.tail), kBlockSize);
    if (!block.starts_with(file.tail) || block.size() == file.tail.size()) return false;
    const size_t known = file.tail.size();
    file.tail = block.substr(block.size() - std::min(block.size(), kTailSize));
    block.remove_prefix(known);
    file.offset += std::ssize(block);
    file.reader->feed(block, file.version);
  }
  return true;
}

/// What was written just before logrotate's `copytruncate` is now only in the copy beside the log.
void Follower::finish_from_copy(File& file) {
  const Path path = std::filesystem::absolute(file.path);
  for (const std::string& name : names_in(path.parent_path())) {
    if (!name.starts_with(path.stem().native())) continue;
    Descriptor copy;
    try {
      copy = open_regular(path.parent_path() / name);
    } catch (const Error&) {
      continue;
    }
    if (!holds_tail(copy, file)) continue;
    feed(file, copy, std::numeric_limits<off_t>::max());
    break;
  }
  std::exchange(file.reader, nullptr)->finish();
  file.offset = 0;
  file.tail.clear();
}

bool Follower::holds_tail(const Descriptor& candidate, const File& file) {
  return read_at(candidate, file.offset - std::ssize(file.tail), file.tail.size()) == file.tail;
}

std::string_view Follower::read_at(const Descriptor& file, off_t offset, size_t size) {
  const ssize_t count = TEMP_FAILURE_RETRY(pread(file.get(), buffer_.data(), size, offset));
  if (count >= 0) return {buffer_.data(), static_cast<size_t>(count)};
  const std::string reason = std::generic_category().message(errno);
  std::error_code ignored;
  const Path path = read_symlink(Path(fmt::format("/proc/self/fd/{}", file.get())), ignored);
  report(fmt::format("{}: {}", path.native(), reason));
  return {};
}

void Follower::report(const std::string& failure) {
  if (reported_.insert(failure).second) listener_.failure(failure);
}

}  // namespace crashfold
