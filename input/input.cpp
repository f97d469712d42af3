#include "input/input.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "proto/error.h"
#include "proto/text.h"

namespace crashfold {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Ctrl-C reaches a pipe's writer too, which may print more as it ends.
constexpr auto kLastWords = 1s;

bool is_readable(const Descriptor& file, std::chrono::milliseconds patience) {
  pollfd wanted{.fd = file.get(), .events = POLLIN};
  return TEMP_FAILURE_RETRY(poll(&wanted, 1, static_cast<int>(patience.count()))) != 0;
}

void add_file(const std::string& path, InputList& list) {
  struct stat status{};
  const int result = path == kStandardInput ? fstat(0, &status) : stat(path.c_str(), &status);
  if (result == 0 && !S_ISREG(status.st_mode)) list.bytes.reset();
  if (list.bytes) *list.bytes += status.st_size;
  list.paths.push_back(path);
}

/// Our own database may lie among the logs. Its samples would count again, and closing it would
/// drop this process's locks on it. `entries` are sorted.
bool is_open_database(std::string_view path, const std::vector<fs::directory_entry>& entries) {
  if (path.ends_with("-wal") || path.ends_with("-shm")) path = path.substr(0, path.rfind('-'));
  return std::ranges::binary_search(entries, fs::path(fmt::format("{}-wal", path)), {},
                                    &fs::directory_entry::path) &&
         std::ranges::binary_search(entries, fs::path(path), {}, &fs::directory_entry::path);
}

void add_folder(const fs::path& folder, InputList& list) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    entries.push_back(*entry);
  }
  if (error) list.problems.push_back(fmt::format("{}: {}", folder.native(), error.message()));
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_directory(error)) {
      if (!entry.is_symlink(error)) add_folder(entry, list);
    } else if (is_open_database(entry.path().native(), entries)) {
      continue;
    } else if (entry.is_regular_file(error) || error == std::errc::permission_denied) {
      add_file(entry.path(), list);
    }
  }
}

bool is_endless_device(const Descriptor& file, const struct stat& status) {
  const bool is_null = status.st_rdev == makedev(1, 3);
  return S_ISBLK(status.st_mode) ||
         (S_ISCHR(status.st_mode) && !is_null && isatty(file.get()) == 0);
}

}  // namespace

InputList list_inputs(const std::vector<std::string>& names) {
  InputList list;
  if (names.empty()) add_file(std::string(kStandardInput), list);
  for (const std::string& name : names) {
    std::error_code reported_on_opening;
    if (name != kStandardInput && fs::is_directory(name, reported_on_opening)) {
      add_folder(name, list);
    } else {
      add_file(name, list);
    }
  }
  return list;
}

Input::Input(std::string path)
    : path_(std::move(path)),
      file_(path_ == kStandardInput ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                    : open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY)) {
  struct stat status{};
  if (!file_ || fstat(file_.get(), &status) != 0) fail_errno("{}", input_name(path_));
  if (is_endless_device(file_, status)) fail("{}: a device, not a log", input_name(path_));
  if (S_ISREG(status.st_mode)) modified_ = Time(std::chrono::seconds(status.st_mtime));
  if (modified_ && path_ != kStandardInput) log_file_ = log_file(path_, status);
  if (!modified_ && isatty(file_.get()) == 0) stop_.emplace();
}

bool Input::wait(std::chrono::milliseconds patience) const {
  return modified_ || (stop_ && stop_->is_made()) || is_readable(file_, patience);
}

std::string_view Input::read() {
  for (bool is_ready = !stop_; !is_ready; is_ready = is_readable(file_, 100ms)) {
    if (!stop_->is_made()) continue;
    const auto now = std::chrono::steady_clock::now();
    if (!deadline_) deadline_ = now + kLastWords;
    if (now > *deadline_) return {};
  }
  const ssize_t size = TEMP_FAILURE_RETRY(::read(file_.get(), buffer_.get(), kBlockSize));
  if (size < 0) fail_errno("can't be read");
  bytes_read_ += size;
  return {buffer_.get(), static_cast<size_t>(size)};
}

LogFile log_file(const std::string& path, const struct stat& status) {
  std::error_code kept_relative;
  const fs::path whole = fs::absolute(path, kept_relative).lexically_normal();
  LogFile file{.inode = status.st_ino,
               .modified = status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec,
               .size = status.st_size};
  name_file(file, whole.empty() ? path : whole.native());
  return file;
}

void name_file(LogFile& file, std::string path) {
  file.path = hash64(path);
  std::erase_if(path, is_digit);
  file.series = hash64(path);
}

std::string_view input_name(std::string_view path) {
  return path == kStandardInput ? "standard input" : path;
}

}  // namespace crashfold
