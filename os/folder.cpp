#include "os/folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "proto/error.h"

namespace crashfold {

void create_private_folder(const Path& path) {
  if (!path.has_relative_path() || access(path.c_str(), F_OK) == 0) return;
  create_private_folder(path.parent_path());
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) {
    fail_errno("{}: can't create the folder", path.native());
  }
}

std::vector<std::string> names_in(const Path& folder) {
  std::error_code ignored;
  return names_in(folder, ignored);
}

std::vector<std::string> names_in(const Path& folder, std::error_code& error) {
  std::vector<std::string> names;
  for (std::filesystem::directory_iterator at(folder, error); !error && at != end(at);
       at.increment(error)) {
    names.push_back(at->path().filename());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace crashfold
