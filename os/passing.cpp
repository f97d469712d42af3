#include "os/passing.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "proto/error.h"

namespace crashfold {
namespace {

struct Control {
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kMaxPassedFiles * sizeof(int))> bytes;
};

/// Asks no file server, which may be slow or the sender's own.
struct statx cached_status(const Descriptor& file) {
  struct statx status{};
  statx(file.get(), "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_TYPE | STATX_INO, &status);
  return status;
}

bool is_readable_file(const Descriptor& file) {
  const int flags = fcntl(file.get(), F_GETFL);
  const int access = flags & (O_ACCMODE | O_PATH);
  return (access == O_RDONLY || access == O_RDWR) && S_ISREG(cached_status(file).stx_mode);
}

}  // namespace

ssize_t receive_with_files(int socket, std::span<char> buffer, SharedFiles& files) {
  iovec bytes{buffer.data(), buffer.size()};
  Control control;
  msghdr message{.msg_iov = &bytes,
                 .msg_iovlen = 1,
                 .msg_control = &control,
                 .msg_controllen = sizeof control};
  const ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC));
  if (size < 0) return size;
  for (cmsghdr* part = CMSG_FIRSTHDR(&message); part != nullptr;
       part = CMSG_NXTHDR(&message, part)) {
    if (part->cmsg_level != SOL_SOCKET || part->cmsg_type != SCM_RIGHTS) continue;
    for (size_t at = 0; CMSG_LEN(at + sizeof(int)) <= part->cmsg_len; at += sizeof(int)) {
      int fd = -1;
      std::memcpy(&fd, CMSG_DATA(part) + at, sizeof fd);
      auto file = std::make_shared<const Descriptor>(fd);
      if (is_readable_file(*file)) files.push_back(std::move(file));
    }
  }
  return size;
}

void send_with_files(int socket, std::string_view data, const SharedFiles& files,
                     std::string_view what) {
  const size_t count = std::min(files.size(), kMaxPassedFiles);
  Control control{};
  msghdr message{.msg_control = &control, .msg_controllen = CMSG_SPACE(count * sizeof(int))};
  cmsghdr* part = CMSG_FIRSTHDR(&message);
  *part = {
      .cmsg_len = CMSG_LEN(count * sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  for (size_t i = 0; i < count; ++i) {
    const int fd = files[i]->get();
    std::memcpy(CMSG_DATA(part) + i * sizeof fd, &fd, sizeof fd);
  }
  while (!data.empty()) {
    iovec bytes{const_cast<char*>(data.data()), data.size()};
    message.msg_iov = &bytes;
    message.msg_iovlen = 1;
    const ssize_t size = TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL));
    if (size < 0) fail_errno("{}", what);
    data.remove_prefix(size);
    message.msg_controllen = 0;
  }
}

std::pair<dev_t, ino_t> identity_of(const Descriptor& file) {
  const struct statx status = cached_status(file);
  return {makedev(status.stx_dev_major, status.stx_dev_minor), status.stx_ino};
}

}  // namespace crashfold
