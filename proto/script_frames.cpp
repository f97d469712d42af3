#include "proto/script_frames.h"

#include <utility>

namespace crashfold {

PlacedFrame python_frame(size_t before, std::string_view function, std::string_view file,
                         std::uint32_t line) {
  PlacedFrame placed{before};
  placed.frame.function = placed.frame.name = function;
  placed.frame.file = file;
  placed.frame.line = line;
  placed.frame.language = Language::python;
  return placed;
}

void interleave(std::vector<Frame>& native, std::vector<PlacedFrame> script) {
  if (script.empty()) return;
  std::vector<Frame> all;
  auto next = script.begin();
  for (size_t at = 0; Frame& frame : native) {
    for (; next != script.end() && next->before <= at; ++next)
      all.push_back(std::move(next->frame));
    all.push_back(std::move(frame));
    ++at;
  }
  for (; next != script.end(); ++next) all.push_back(std::move(next->frame));
  native = std::move(all);
}

std::string warning_of_python(std::string_view problem) {
  return "Python's frames are missing: " + std::string(problem);
}

}  // namespace crashfold
