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

void allow_many_open_files() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

Follower::Follower(std::vector<std::string> names, Listener listener)
    : names_(std::move(names)), listener_(std::move(listener)) {
  allow_many_open_files();
}

bool Follower::poll() {
  discover();
  bool has_more = false;
  for (auto at = files_.begin(); at != files_.end();) {
    File& file = at->second;
    const bool is_behind = read(file);
    has_more |= is_behind;
    if (is_behind || file.is_listed || Clock::now() - file.changed < kLingering) {
      ++at;
    } else {
      if (file.reader) file.reader->finish();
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
    if (const auto known = files_.find({status.st_dev, status.st_ino}); known != files_.end()) {
      known->second.is_listed = true;
      known->second.path = path;
      continue;
    }
    try {
      Descriptor opened = open_regular(path);
      fstat(opened.get(), &status);
      files_.try_emplace({status.st_dev, status.st_ino}, File{path, std::move(opened)});
    } catch (const Error& error) {
      if (access(path.c_str(), F_OK) == 0 || errno != ENOENT) report(error.what());
    }
  }
}

bool Follower::read(File& file) {
  struct stat status{};
  if (fstat(file.descriptor.get(), &status) != 0) return false;
  const Time modified{std::chrono::seconds(status.st_mtime)};
  const std::tuple version{status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
  if (std::exchange(file.version, version) != version) {
    file.changed = Clock::now();
    if (file.reader && !holds_tail(file.descriptor, file)) finish_from_copy(file, modified);
    if (!file.reader) begin(file);
  }
  if (file.is_settling && (is_stopping_ || Clock::now() - file.changed >= kSettling)) {
    file.is_settling = false;
    if (file.is_listed) listener_.settled(file.path);
  }
  if (!file.reader) return false;
  if (file.offset < status.st_size && feed(file, file.descriptor, modified, kShare)) return true;
  file.reader->pause();
  return false;
}

void Follower::begin(File& file) {
  const std::string head(read_at(file.descriptor, 0, kTailSize));
  if (is_telling(head)) file.reader = listener_.begin(file.path, head);
  file.is_settling = !file.reader && !head.empty();
}

/// Returns whether it stopped at `limit`.
bool Follower::feed(File& file, const Descriptor& from, Time modified, off_t limit) {
  for (const off_t start = file.offset; file.offset - start < limit;) {
    // One read takes the tail too, so that no truncation can come between the check and the text.
    std::string_view block = read_at(from, file.offset - std::ssize(file.tail), kBlockSize);
    if (!block.starts_with(file.tail) || block.size() == file.tail.size()) return false;
    const size_t known = file.tail.size();
    file.tail = block.substr(block.size() - std::min(block.size(), kTailSize));
    block.remove_prefix(known);
    file.offset += std::ssize(block);
    file.reader->feed(block, modified);
  }
  return true;
}

/// What was written just before logrotate's `copytruncate` is now only in the copy beside the log.
void Follower::finish_from_copy(File& file, Time modified) {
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
    feed(file, copy, modified, std::numeric_limits<off_t>::max());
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
