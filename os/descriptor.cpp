#include "os/descriptor.h"

#include <unistd.h>

#include "proto/error.h"

namespace crashfold {

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

size_t read_some(int fd, std::span<char> buffer, std::string_view what) {
  const ssize_t size = TEMP_FAILURE_RETRY(read(fd, buffer.data(), buffer.size()));
  if (size < 0) fail_errno("{}", what);
  return size;
}

void write_all(int fd, std::string_view data, std::string_view what) {
  while (!data.empty()) {
    const ssize_t size = TEMP_FAILURE_RETRY(write(fd, data.data(), data.size()));
    if (size < 0) fail_errno("{}", what);
    data.remove_prefix(size);
  }
}

}  // namespace crashfold
