#include "spool/private_spool.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ctime>

#include "os/folder.h"
#include "proto/error.h"

namespace crashfold {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolderPrefix = "crashfold-run-";
constexpr const char* kLockName = ".lock";
constexpr std::time_t kMarkSeconds = 300;
constexpr std::time_t kLongestRunSeconds = 30 * 24 * 3600;

/// A lock that NFS shares between hosts, and that the owner's death releases. 0, or why not.
int lock(const Descriptor& file) {
  struct flock whole{.l_type = F_WRLCK};
  return fcntl(file.get(), F_OFD_SETLK, &whole) == 0 ? 0 : errno;
}

void move_entries_up(const Path& folder) {
  std::error_code taken;
  for (const std::string& name : names_in(folder)) {
    if (SpoolEntry::from_name(name)) fs::rename(folder / name, folder.parent_path() / name, taken);
  }
}

void dissolve(const Path& folder) {
  move_entries_up(folder);
  std::error_code tried_again_later;
  if (Spool(folder).list().empty()) fs::remove_all(folder, tried_again_later);
}

std::time_t age_of(const struct stat& status) { return std::time(nullptr) - status.st_mtime; }

void adopt(const Path& folder, std::time_t age) {
  const Descriptor file(open((folder / kLockName).c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW));
  const int refusal = file ? lock(file) : errno;
  if (refusal == EAGAIN || refusal == EACCES) return;
  // Without a lock we can't tell whether its owner lives. Taking entries is safe even so.
  refusal == 0 || age > kLongestRunSeconds ? dissolve(folder) : move_entries_up(folder);
}

}  // namespace

PrivateSpool::PrivateSpool(const Spool& shared)
    : Spool(absolute(shared.folder()) / fmt::format("{}{}", kFolderPrefix, Key::unique().hex())) {
  create_private_folder(folder());
  // It gets its name once it is locked, so that nobody finds it free.
  const Path draft = folder() / ".unlocked";
  lock_ = Descriptor(open(draft.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock_) fail_errno("{}", folder().native());
  lock(lock_);
  rename(draft.c_str(), (folder() / kLockName).c_str());
}

PrivateSpool::~PrivateSpool() {
  lock_ = {};  // NFS can't remove a folder with an open file.
  try {
    dissolve(folder());
  } catch (const Error&) {
    return;  // The next query adopts it.
  }
}

void adopt_abandoned(const Spool& shared) {
  std::error_code absent;
  for (fs::directory_iterator file(shared.folder(), absent), end; file != end;
       file.increment(absent)) {
    const std::string name = file->path().filename();
    const bool is_mark = name.starts_with(kAskedPrefix);
    struct stat status{};
    if ((!is_mark && !name.starts_with(kFolderPrefix)) ||
        lstat(file->path().c_str(), &status) != 0 || status.st_uid != geteuid()) {
      continue;
    }
    if (is_mark && age_of(status) > kMarkSeconds) unlink(file->path().c_str());
    if (!is_mark && S_ISDIR(status.st_mode)) adopt(*file, age_of(status));
  }
}

bool is_first_to_ask(const Spool& shared, std::string_view subject) {
  const Path mark = shared.folder() / fmt::format("{}{:016x}", kAskedPrefix, hash64(subject));
  if (struct stat status{}; lstat(mark.c_str(), &status) == 0 && age_of(status) > kMarkSeconds) {
    unlink(mark.c_str());
  }
  return Descriptor(open(mark.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) ||
         errno != EEXIST;
}

}  // namespace crashfold
