#pragma once

#include <string>

#include "parser/markers.h"
#include "proto/key.h"

namespace crashfold {

/// A decoded line on its way to the formats.
struct Line {
  std::string text;
  std::string tag;   ///< mpirun's tag for the rank that wrote it.
  std::string lead;  ///< What stood before the tag.
  Key position;      ///< A hash of the input through this line.
  size_t width = 0;  ///< Of its last physical line, to tell whether a terminal wrapped it.
  MarkerHits markers;
  bool is_split = false;  ///< It was searched for lost line breaks already.
};

}  // namespace crashfold
