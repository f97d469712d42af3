#include "os/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "proto/error.h"
#include "proto/key.h"

namespace crashfold {

Descriptor open_regular(const Path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) fail_errno("{}", path.native());
  if (S_ISREG(status.st_mode)) {
    Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    if (!file || fstat(file.get(), &status) != 0) fail_errno("{}", path.native());
    if (S_ISREG(status.st_mode)) return file;  // It may have been replaced in between.
  }
  fail("{}: not a regular file", path.native());
}

std::string read_file(const Path& path, size_t limit) {
  return read_file(open_regular(path), path, limit);
}

std::string read_file(const Descriptor& file, const Path& path, size_t limit) {
  std::string contents;
  std::array<char, 1 << 16> buffer;
  while (const size_t size = read_some(file.get(), buffer, path.native())) {
    contents.append(buffer.data(), size);
    if (contents.size() > limit) fail("{}: larger than {} bytes", path.native(), limit);
  }
  return contents;
}

void write_file_atomically(const Path& path, std::string_view data) {
  const Path draft = path.parent_path() / fmt::format(".{}.tmp", Key::unique().hex());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file) fail_errno("{}", path.native());
  try {
    write_all(file.get(), data, path.native());
    if (fsync(file.get()) != 0 || rename(draft.c_str(), path.c_str()) != 0) {
      fail_errno("{}", path.native());
    }
  } catch (const Error&) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace crashfold
