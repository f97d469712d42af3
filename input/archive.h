#pragma once

#include <exception>
#include <memory>
#include <optional>

#include "input/stream.h"
#include "proto/time.h"

struct archive;

namespace crashfold {

/// One layer of packing, opened by libarchive, which is loaded for the first. It reads straight
/// through, so a pipe will do. As a stream, it is the current member. Failures throw `Error`.
class Archive final : public Stream {
 public:
  enum class Kind : std::uint8_t { lz4, xz, bzip2, tar, zip };

  struct Member {
    std::string name;
    std::optional<Time> modified;
  };

  /// `packed` must outlive this.
  Archive(Stream& packed, Kind kind);

  /// Moves to the next regular file. A compressed stream has one.
  std::optional<Member> next();
  std::string_view read() override;

 private:
  void check(int status);

  Stream& packed_;
  Kind kind_;
  std::unique_ptr<archive, int (*)(archive*)> handle_;
  std::exception_ptr read_failure_;  ///< Kept here while libarchive's C frames return.
  bool is_broken_ = false;
};

}  // namespace crashfold
