#pragma once

#include <span>
#include <string_view>
#include <utility>

namespace crashfold {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

/// Reads what is there, waiting for at least one byte. Returns 0 at the end. Errors name `what`.
size_t read_some(int fd, std::span<char> buffer, std::string_view what);

void write_all(int fd, std::string_view data, std::string_view what);

}  // namespace crashfold
