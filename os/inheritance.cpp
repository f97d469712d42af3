#include "os/inheritance.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace crashfold {

int descriptor_ceiling() {
  constexpr int kMargin = 256;
  int highest = STDERR_FILENO;
  std::error_code unlisted;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", unlisted))
    highest = std::max(highest, std::stoi(entry.path().filename()));
  return highest + kMargin;
}

void close_other_descriptors(posix_spawn_file_actions_t& actions) {
  for (int fd = descriptor_ceiling(); fd > STDERR_FILENO; --fd)
    posix_spawn_file_actions_addclose(&actions, fd);
}

}  // namespace crashfold
