#pragma once

#include <cstdint>
#include <string_view>

namespace crashfold {

struct Glance {
  enum Verdict : std::uint8_t { telling, harmless, undecided };

  Verdict verdict = undecided;
  size_t line_end = 0;  ///< Of a harmless line.
};

/// Words such as "Error" are too common to stop for. This says whether the one at `marker` tells of
/// a death, or has frames below it. The verdict is the same however much more text there is.
Glance glance(std::string_view text, size_t marker, bool has_ended);

}  // namespace crashfold
