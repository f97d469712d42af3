#pragma once

#include <cstdint>

#include "proto/key.h"

namespace crashfold {

/// Where a physical line ends, before its newline.
struct Position {
  Key hash;  ///< Of the input up to there.
  std::uint64_t offset = 0;
  std::uint64_t line = 0;  ///< Counted from 1, if lines are counted.
};

}  // namespace crashfold
