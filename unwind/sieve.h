#pragma once

#include <string>
#include <vector>

#include "os/descriptor.h"

namespace crashfold::unwind {

/// Makes a file in memory of a dump that comes as a stream. Of a core it keeps the parts that a
/// reading may need, each at its own offset, so that a large heap takes no room.
class Sieve {
 public:
  Sieve();

  /// The bytes may be cut anywhere. Throws `Error` for a dump that is past the limits.
  void feed(std::string_view bytes);
  const Descriptor& finish();

  /// The offsets at which each part that was left out begins and ends, in order.
  [[nodiscard]] const std::vector<std::uint64_t>& gaps() const { return gaps_; }

 private:
  void plan();
  void keep(std::string_view bytes);

  Descriptor file_;
  std::string head_;  ///< Until it holds a core's table of segments and its notes.
  bool has_plan_ = false;
  std::uint64_t offset_ = 0;
  std::uint64_t kept_ = 0;
  std::vector<std::uint64_t> gaps_;
  size_t next_gap_ = 0;
};

}  // namespace crashfold::unwind
