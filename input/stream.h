#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

namespace crashfold {

/// Hears why an input, or a part of one, couldn't be read. The message names it.
using FailureSink = std::function<void(const std::string&)>;

/// Bytes that are read once, in order.
class Stream {
 public:
  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  /// The next bytes, valid until the next call. Empty at the end. Throws `Error`.
  virtual std::string_view read() = 0;
  /// The descriptor of a regular file that holds just these bytes, or -1.
  [[nodiscard]] virtual int seekable_file() const { return -1; }
  /// False if a pipe or terminal stayed silent for all of `patience`.
  [[nodiscard]] virtual bool wait(std::chrono::milliseconds /*patience*/) const { return true; }
};

/// How much is asked for in one read.
constexpr size_t kBlockSize = 256 << 10;

}  // namespace crashfold
