#include "capture/stderr_tap.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "os/inheritance.h"
#include "proto/error.h"

namespace crashfold::capture {
namespace {

constexpr int kPauseMilliseconds = 250;
/// More than a pipe or terminal can hold. What follows it was written after the command's end.
constexpr ssize_t kMaxBacklog = 1 << 20;

using Buffer = std::array<char, 1 << 16>;

bool output_is_error() {
  struct stat output{};
  struct stat error{};
  return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
         output.st_dev == error.st_dev && output.st_ino == error.st_ino && !S_ISCHR(error.st_mode);
}

/// The two ends of a terminal like our `stream`. Empty if that is none, or none is to be had.
std::pair<Descriptor, Descriptor> open_terminal(int stream) {
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  termios modes{};
  if (tcgetattr(stream, &modes) != 0) return {};
  Descriptor ours(posix_openpt(kFlags));
  if (!ours || unlockpt(ours.get()) != 0) return {};
  Descriptor theirs(open(ptsname(ours.get()), kFlags));
  modes.c_oflag &= ~OPOST;  // The real terminal adds the carriage returns.
  if (tcsetattr(theirs.get(), TCSANOW, &modes) != 0) return {};
  return {std::move(ours), std::move(theirs)};
}

bool write_to(int stream, std::string_view bytes) {
  while (!bytes.empty()) {
    if (const ssize_t size = write(stream, bytes.data(), bytes.size()); size >= 0) {
      bytes.remove_prefix(size);
    } else if (errno == EAGAIN || errno == EINTR) {
      pollfd room{stream, POLLOUT};
      poll(&room, 1, -1);
    } else {
      return errno != EPIPE;
    }
  }
  return true;
}

/// Runs in a fork of a process with threads, so it makes only system calls.
[[noreturn]] void copy_to_end(int source, int stream, int ceiling) {
  dup2(source, STDIN_FILENO);
  dup2(stream, STDERR_FILENO);
  close(STDOUT_FILENO);
  for (int fd = STDERR_FILENO + 1; fd < ceiling; ++fd) close(fd);
  Buffer buffer;
  for (ssize_t size = 0; (size = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
    if (!write_stderr({buffer.data(), static_cast<size_t>(size)})) break;
  }
  _exit(0);
}

}  // namespace

bool write_stderr(std::string_view bytes) { return write_to(STDERR_FILENO, bytes); }

StderrTap::StderrTap(int stream)
    : stream_(stream), finished_(eventfd(0, EFD_CLOEXEC)), carries_output_(output_is_error()) {
  std::tie(ours_, theirs_) = open_terminal(stream);
  copy_window_size();
  if (ours_) return;
  std::array<int, 2> ends{};
  if (!finished_ || pipe2(ends.data(), O_CLOEXEC) != 0) fail_errno("standard error");
  ours_ = Descriptor(ends[0]);
  theirs_ = Descriptor(ends[1]);
}

void StderrTap::redirect() const {
  if (carries_output_) dup2(theirs_.get(), STDOUT_FILENO);
  dup2(theirs_.get(), stream_);
}

void StderrTap::copy_window_size() const {
  if (winsize size{}; ioctl(stream_, TIOCGWINSZ, &size) == 0) {
    ioctl(ours_.get(), TIOCSWINSZ, &size);
  }
}

void StderrTap::start(Reader reader) {
  theirs_ = {};
  thread_ = std::thread([this, reader = std::move(reader)] { relay(reader); });
}

void StderrTap::relay(const Reader& reader) {
  Buffer buffer;

  for (ssize_t read_since_end = 0; read_since_end < kMaxBacklog;) {
    std::array<pollfd, 2> ready{{{ours_.get(), POLLIN}, {finished_.get(), POLLIN}}};
    if (poll(ready.data(), ready.size(), kPauseMilliseconds) < 0) continue;
    const bool finished = ready[1].revents != 0;
    // The command may have written between the two looks that `poll` took.
    if (finished && poll(ready.data(), 1, 0) == 0) return;
    if (ready[0].revents == 0) {
      reader.pause();
      continue;
    }
    const ssize_t size = read(ours_.get(), buffer.data(), buffer.size());
    const std::string_view bytes(buffer.data(), std::max<ssize_t>(size, 0));
    has_writers_ = size > 0 && write_to(stream_, bytes);
    reader.bytes(bytes);
    if (!has_writers_) {
      // If our reader has gone, the command's next write must fail as it would have without us.
      if (size > 0) ours_ = {};
      return reader.pause();
    }
    if (finished) read_since_end += size;
  }
}

void StderrTap::finish() {
  if (!thread_.joinable()) return;
  eventfd_write(finished_.get(), 1);
  thread_.join();
  if (!has_writers_) return;
  const int ceiling = descriptor_ceiling();
  if (fork() == 0) copy_to_end(ours_.get(), stream_, ceiling);
}

}  // namespace crashfold::capture
