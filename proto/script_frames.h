#pragma once

#include <vector>

#include "proto/crash.h"

namespace crashfold {

/// A script's frame, and the position of the native frame that runs it.
struct PlacedFrame {
  size_t before = 0;
  Frame frame;
};

PlacedFrame python_frame(size_t before, std::string_view function, std::string_view file,
                         std::uint32_t line);

/// Puts each of `script`, which is innermost first, in its place among the `native` frames.
void interleave(std::vector<Frame>& native, std::vector<PlacedFrame> script);

std::string warning_of_python(std::string_view problem);

}  // namespace crashfold
